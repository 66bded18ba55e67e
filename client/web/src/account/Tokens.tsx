import type { Revival, Token } from "@sdk/ledger/types";
import { paths, historyState } from "../state/router";
import { number, parseCount } from "../text";
import { tokenChecks } from "../trust/checks";
import { tokensOf } from "../trust/lists";
import { Paged } from "../ui/Paged";
import { Proof } from "../ui/Proof";
import { Card, Form, Segments } from "../ui/parts";
import { Picture, usePictures } from "./Picture";

const VIEWS = { all: "All", unused: "Unused" };

export function Tokens({ account }: { account: string }) {
  const [which, setWhich] = historyState<keyof typeof VIEWS>("tokens", "all");
  const [from, setFrom] = historyState<string | undefined>("first token", undefined);
  const unused = which === "unused";
  function jump(field: (name: string) => string) {
    const typed = field("from").replace("#", "").trim();
    const first = parseCount(typed);
    if (typed && first === undefined) throw new Error("A token’s number is a whole number.");
    setFrom(first?.toString());
  }
  const none = `No ${unused ? "unused " : ""}tokens${from ? ` from ${from} on.` : " yet. Each Evolve of Infinite earns one."}`;
  return (
    <Card
      title="Tokens"
      aside={<Segments label="Which tokens" choices={VIEWS} chosen={which} onChoose={setWhich} />}
    >
      <Form class="row" onSubmit={jump}>
        <input
          name="from"
          inputMode="numeric"
          defaultValue={from}
          aria-label="Start at token"
          placeholder="Start at token…"
        />
        <button>Go</button>
      </Form>
      <Paged pageAt={tokensOf(account, unused, from)} followMs={1000} empty={none}>
        {(tokens, { readAt }) => (
          <Tiles tokens={tokens.map((held) => ({ ...held, owner: account }))} readAt={readAt} />
        )}
      </Paged>
    </Card>
  );
}

function Tiles({ tokens, readAt }: { tokens: Token[]; readAt: number }) {
  const pictures = usePictures(tokens.map(({ token }) => token));
  return (
    <ul class="tiles small">
      {tokens.map((held) => (
        <li key={held.token}>
          <a href={paths.token(held.token)}>
            <Picture frame={pictures.frames.get(held.token)} readAt={pictures.readAt} />
            <strong>Token {held.token}</strong>
          </a>
          <small>
            <Use used={held.used} /> <Proof checks={tokenChecks(held)} readAt={readAt} />
          </small>
        </li>
      ))}
    </ul>
  );
}

export function Use({ used }: { used: Revival | null }) {
  if (!used) return <>Unused</>;
  return (
    <a class="revived" href={paths.life(used.entry)}>
      Used in generation {number(used.generation)}, at row {used.row}, column {used.col}
    </a>
  );
}
