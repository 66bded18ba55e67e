// A transfer cannot be undone, so each is checked before it is signed.
import { useSignal, useSignalEffect } from "@preact/signals";
import { useCallback, useEffect, useRef } from "preact/hooks";
import type { CallOf } from "@sdk/ledger/calls";
import { isUsableAccount } from "@sdk/ledger/keys";
import { api } from "../api";
import { movesOf, onMade, pendingMove, play } from "../state/moves";
import { randomId, stored } from "../state/storage";
import { notify } from "../state/toasts";
import { me, useBalance } from "../state/wallet";
import { count, isHash, parseCount, pastedHex } from "../text";
import { Feed } from "./Feed";
import { Button, Card, Form, Segments, SpendButton } from "./parts";

type Transfer = CallOf<"send_token" | "send_credits">;

const describeAmount = (call: Transfer) =>
  call.call === "send_token" ? `token ${call.token}` : count(call.amount, "credit");

/** The id of the last press of Send in any tab. Only that press may lead to a transfer, so a retry cancels the first. */
const latestPress = stored("send");

interface Warnings {
  /** Each is a reason to ask the sender first. */
  reasons: string[];
  /** Whether what is sent is sure to be lost. */
  lost: boolean;
}

async function warningsAbout(call: Transfer): Promise<Warnings> {
  if (!isUsableAccount(call.to)) {
    const reason =
      "No wallet can have that account, so what is sent there can never be used. A digit is probably wrong.";
    return { reasons: [reason], lost: true };
  }
  if (call.to === me.value)
    return { reasons: ["That is your own account, so you would only send it to yourself."], lost: false };
  const [{ nonce, credits, tokens }, token] = await Promise.all([
    api.account(call.to).load(),
    call.call === "send_token" ? api.token(call.token).load() : undefined,
  ]);
  const reasons = [
    // An account that has sent away all that it had still has a nonce above 0.
    nonce + credits + tokens === 0 &&
      "This ledger has never seen that account. It is new, or a digit is wrong.",
    token?.used && `Token ${token.token} has been used, so it cannot give life again.`,
  ];
  return { reasons: reasons.filter((reason) => typeof reason === "string"), lost: false };
}

const KINDS = { credits: "Credits", token: "A token" };
type Kind = keyof typeof KINDS;

function readTransfer(kind: Kind, field: (name: string) => string, credits = Infinity): Transfer {
  const [to, n] = [pastedHex(field("to")), parseCount(field("number"))];
  if (!isHash(to)) throw new Error("An account is 64 hex digits. Copy it from its owner’s page.");
  if (!n)
    throw new Error(
      `The ${kind === "token" ? "token" : "amount"} must be a whole number above 0, such as 25 or 1,000.`,
    );
  if (kind === "token") return { call: "send_token", token: n, to };
  if (n > credits) throw new Error(`You have only ${count(credits, "credit")}.`);
  return { call: "send_credits", amount: n, to };
}

const TRANSFERS = ["send_credits", "send_token"] as const;

/** One press of Send, until it becomes a move or is withdrawn. `warnings` is set once it has been checked. */
interface Request {
  id: string;
  sender?: string;
  call: Transfer;
  warnings?: Warnings;
}

const isStale = ({ id, sender }: Request) => id !== latestPress.text.value || sender !== me.value;

/** Only what the form shows is signed: an edit withdraws the request, and a pending move locks the form. */
export function Send({ recipient, token }: { recipient?: string; token?: number }) {
  const kind = useSignal<Kind>(token ? "token" : "credits");
  const balance = useBalance();
  const request = useSignal<Request | undefined>(undefined);
  const locked = useSignal(false);
  const [toField, numberField] = [useRef<HTMLInputElement>(null), useRef<HTMLInputElement>(null)];

  // These are functions because the second click of a double click can come before the page is redrawn.
  const isChecking = () => request.value !== undefined && !request.value.warnings;
  const isBusy = () => isChecking() || pendingMove(...TRANSFERS) !== undefined;

  const withdraw = useCallback(() => {
    const withdrawn = request.peek();
    request.value = undefined;
    if (withdrawn && !withdrawn.warnings)
      notify(`Stopped before sending ${describeAmount(withdrawn.call)} to ${withdrawn.call.to}.`);
  }, [request]);
  useEffect(() => withdraw, [withdraw]);
  useSignalEffect(() => {
    if (request.value && isStale(request.value)) withdraw();
  });

  // A finished payment is cleared from the form in every tab, so that another press does not repeat it.
  useEffect(
    () =>
      onMade(([call]) => {
        if (call?.call !== "send_token" && call?.call !== "send_credits") return;
        const [to, number] = [toField.current, numberField.current];
        const n = "token" in call ? call.token : call.amount;
        if (!to || !number || pastedHex(to.value) !== call.to || parseCount(number.value) !== n) return;
        number.value = "";
        notify(`Sent ${describeAmount(call)}.`);
      }),
    [toField, numberField],
  );

  async function send(sent: Request) {
    if (request.value !== sent || isStale(sent)) return;
    request.value = undefined;
    if (isBusy()) throw new Error("Another transfer is pending, so this one was not sent.");
    locked.value = true;
    const record = await play([sent.call]).finally(() => (locked.value = false));
    if (record) notify(`Sent ${describeAmount(sent.call)}.`);
  }

  async function check(field: (name: string) => string) {
    if (isBusy()) return;
    const begun = {
      id: randomId(),
      sender: me.value,
      call: readTransfer(kind.value, field, balance?.credits),
    };
    latestPress.set(begun.id);
    request.value = begun;
    const warnings = await warningsAbout(begun.call).catch((error: unknown) => {
      if (request.value !== begun) return undefined;
      request.value = undefined;
      throw error;
    });
    if (!warnings || request.value !== begun) return;
    if (warnings.reasons.length === 0) await send(begun);
    else request.value = { ...begun, warnings };
  }

  function choose(chosen: Kind) {
    if (locked.value || chosen === kind.value) return;
    kind.value = chosen;
    withdraw();
  }
  const editable = { required: true, readOnly: locked.value, onInput: withdraw };
  const [asked, transfers] = [request.value, movesOf(...TRANSFERS)];
  return (
    <Card
      title="Send"
      aside={<Segments label="What to send" choices={KINDS} chosen={kind.value} onChoose={choose} />}
    >
      <Form class="stack tight" onSubmit={check}>
        <label>
          To account{" "}
          <input ref={toField} name="to" defaultValue={recipient} placeholder="64 hex digits" {...editable} />
        </label>
        <div class="row bottom">
          <label class="grow">
            {kind.value === "token" ? "Token number" : "Amount"}{" "}
            <input ref={numberField} name="number" defaultValue={token} inputMode="numeric" {...editable} />
          </label>
          <Button class="primary" disabled={isBusy()}>
            Send
          </Button>
        </div>
      </Form>
      {isChecking() && <small role="status">Checking…</small>}
      {asked?.warnings && (
        <Question call={asked.call} {...asked.warnings} onCancel={withdraw} onSend={() => send(asked)} />
      )}
      {transfers.length > 0 && <Feed moves={transfers} />}
    </Card>
  );
}

type QuestionProps = Warnings & { call: Transfer; onCancel: () => void; onSend: () => unknown };

function Question({ call, reasons, lost, onCancel, onSend }: QuestionProps) {
  const cancel = useRef<HTMLButtonElement>(null);
  useEffect(() => cancel.current?.focus(), []);
  return (
    <div class="stack tight" role="alertdialog" aria-label="Nothing is sent yet" aria-describedby="warnings">
      <div id="warnings">
        <p>
          Send {describeAmount(call)} to <code>{call.to}</code>?
        </p>
        <p class={lost ? "failure" : "caution"}>{reasons.join(" ")}</p>
      </div>
      <div class="row spread">
        <button ref={cancel} onClick={onCancel}>
          Cancel
        </button>
        <SpendButton onClick={onSend}>
          {lost ? `Throw ${describeAmount(call)} away` : "Send anyway"}
        </SpendButton>
      </div>
    </div>
  );
}
