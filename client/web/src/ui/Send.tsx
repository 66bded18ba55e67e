import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { useBalance } from "../state/balance";
import { moves, play } from "../state/moves";
import { attempt, notify } from "../state/toasts";
import { describeGift, doubtsAbout, type Doubts, type Transfer } from "../state/transfers";
import { count, isHash, parseWhole, pastedHex } from "../text";
import { Feed } from "./Feed";
import { Card, Form, Segments } from "./parts";

type Kind = "credits" | "token";

function readTransfer(kind: Kind, field: (name: string) => string, credits = Infinity): Transfer {
  const [to, n] = [pastedHex(field("to")), parseWhole(field("number").trim())];
  if (!isHash(to)) throw new Error("An account is 64 hex digits. Copy it from its owner’s page.");
  if (!n) throw new Error(`The ${kind === "token" ? "token" : "amount"} must be a whole number above 0.`);
  if (kind === "token") return { call: "send_token", token: n, to };
  if (n > credits) throw new Error(`You have only ${count(credits, "credit")}.`);
  return { call: "send_credits", amount: n, to };
}

const transfers = () => moves.value.filter(({ calls }) => calls.some((call) => "to" in call));

export function Send({ recipient, token }: { recipient?: string; token?: number }) {
  const kind = useSignal<Kind>(token ? "token" : "credits");
  const balance = useBalance();
  const checking = useSignal(false);
  const question = useSignal<(Doubts & { call: Transfer }) | undefined>(undefined);
  const numberField = useRef<HTMLInputElement>(null);

  // Asked at each click, since the second of a double click can come before the page is drawn again.
  const isBusy = () => checking.value || transfers().some(({ failure }) => !failure);
  const withdraw = () => (question.value = undefined);

  async function send(call: Transfer) {
    withdraw();
    if (isBusy() || !(await play([call]))) return;
    notify(`Sent ${describeGift(call)}.`);
    // On a quick link, that second click comes after the receipt.
    if (numberField.current) numberField.current.value = "";
  }

  async function check(field: (name: string) => string) {
    if (isBusy()) return;
    const call = readTransfer(kind.value, field, balance?.credits);
    checking.value = true;
    const doubts = await doubtsAbout(call).finally(() => (checking.value = false));
    if (doubts.reasons.length === 0) await send(call);
    else question.value = { ...doubts, call };
  }

  function choose(chosen: Kind) {
    kind.value = chosen;
    withdraw();
  }
  const asked = question.value;
  return (
    <Card
      title="Send"
      aside={
        <Segments
          label="What to send"
          choices={{ credits: "Credits", token: "A token" }}
          chosen={kind.value}
          onChoose={choose}
        />
      }
    >
      <Form class="stack tight" onSubmit={check}>
        <label>
          To account{" "}
          <input name="to" required defaultValue={recipient} placeholder="64 hex digits" onInput={withdraw} />
        </label>
        <div class="row bottom">
          <label class="grow">
            {kind.value === "token" ? "Token number" : "Amount"}{" "}
            <input
              ref={numberField}
              name="number"
              defaultValue={token}
              required
              inputMode="numeric"
              onInput={withdraw}
            />
          </label>
          <button class="primary" disabled={isBusy()}>
            Send
          </button>
        </div>
      </Form>
      {checking.value && <small role="status">Checking…</small>}
      {asked && <Question {...asked} onCancel={withdraw} onSend={() => attempt(() => send(asked.call))} />}
      {transfers().length > 0 && <Feed moves={transfers()} />}
    </Card>
  );
}

function Question({
  call,
  reasons,
  lost,
  onCancel,
  onSend,
}: Doubts & { call: Transfer; onCancel: () => void; onSend: () => void }) {
  const cancel = useRef<HTMLButtonElement>(null);
  useEffect(() => cancel.current?.focus(), []);
  return (
    <div class="stack tight" role="alertdialog" aria-label="Nothing is sent yet" aria-describedby="doubts">
      <p id="doubts" class={lost ? "failure" : "caution"}>
        {reasons.join(" ")}
      </p>
      <div class="row spread">
        <button ref={cancel} onClick={onCancel}>
          Cancel
        </button>
        <button onClick={onSend}>{lost ? `Throw ${describeGift(call)} away` : "Send anyway"}</button>
      </div>
    </div>
  );
}
