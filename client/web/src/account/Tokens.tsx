import { useMemo } from "preact/hooks";
import { Thumbnail } from "../board/Thumbnail";
import { frameOf } from "../game/frame";
import { api } from "../ledger/api";
import type { Generation, Revival, Token } from "../ledger/types";
import { useRead } from "../state/reads";
import { paths, placeOf } from "../state/router";
import { number, parseWhole } from "../text";
import { tokenClaims } from "../trust/claims";
import { Paged } from "../ui/Paged";
import { Card, Form, Segments } from "../ui/parts";
import { Proof } from "../ui/Proof";

export function Tokens({ account }: { account: string }) {
  const [which, setWhich] = placeOf<"all" | "unused">("tokens", "all");
  const [from, setFrom] = placeOf<string | undefined>("first token", undefined);
  const unused = which === "unused" || undefined;
  function jump(field: (name: string) => string) {
    const typed = field("from").replace(/[\s,#]/g, "");
    if (typed && parseWhole(typed) === undefined) throw new Error("A token’s number is a whole number.");
    setFrom(typed || undefined);
  }
  const none = `No ${unused ? "unused " : ""}tokens${from ? ` from ${from} on.` : " yet. Each Evolve of Infinite earns one."}`;
  return (
    <Card
      title="Tokens"
      aside={
        <Segments
          label="Which tokens"
          choices={{ all: "All", unused: "Unused" }}
          chosen={which}
          onChoose={setWhich}
        />
      }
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
      <Paged
        pageAt={(cursor = from) => api.tokens(account, { cursor, unused, limit: 12 })}
        followMs={1000}
        empty={none}
      >
        {(tokens, { readAt }) => (
          <Tiles
            tokens={[...new Map(tokens.map((held) => [held.token, { ...held, owner: account }])).values()]}
            readAt={readAt}
          />
        )}
      </Paged>
    </Card>
  );
}

function Tiles({ tokens, readAt }: { tokens: Token[]; readAt: number }) {
  const ids = tokens.map(({ token }) => token);
  const pictures = useRead(api.generationsAt("infinite", ids)).value;
  return (
    <ul class="tiles small">
      {tokens.map((held) => (
        <li key={held.token}>
          <a href={paths.token(held.token)}>
            <Picture of={pictures?.find(({ generation }) => generation === held.token)} />
            <strong>Token {held.token}</strong>
          </a>
          <small>
            <Use used={held.used} /> <Proof claims={tokenClaims(held)} readAt={readAt} />
          </small>
        </li>
      ))}
    </ul>
  );
}

/** A token's id is the generation that its minting made, and that generation is its picture. */
export function Picture({ of }: { of?: Generation }) {
  const frame = useMemo(() => of && frameOf("infinite", of), [of]);
  if (!frame) return <span class="thumbnail" />;
  return (
    <span class="marked">
      <Thumbnail board={frame.board} revived={frame.revived} label={`Generation ${frame.generation}`} />
      <Proof claims={frame.claims} />
    </span>
  );
}

export function Use({ used }: { used: Revival | null }) {
  if (!used) return <>Unused</>;
  return (
    <a class="revived" href={paths.generation("infinite", used.generation)}>
      Used in generation {number(used.generation)}, at row {used.row}, column {used.col}
    </a>
  );
}
