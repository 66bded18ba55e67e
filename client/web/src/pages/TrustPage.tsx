import type { ReadonlySignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { ledger } from "../state/connection";
import { notify } from "../state/toasts";
import { dismissed } from "../trust/alarms";
import { badgeStatus } from "../trust/badge";
import { giveKey, givenKey, isWrongKey } from "../trust/identity";
import { givenPolicy, givePolicy, lacksValidators } from "../trust/policies";
import { lastRound } from "../trust/verifier";
import { ChecksCard } from "../ui/ChecksCard";
import { Card, Failure, Form, SaveLink, useTicks, useTitle } from "../ui/parts";

export function TrustPage() {
  useTitle("How the game is checked");
  return (
    <div class="page">
      <h1>How the game is checked</h1>
      <div class="columns">
        <div class="stack">
          <Meaning />
          <Detail />
          <ChecksCard />
          <Dismissed />
        </div>
        <div class="stack">
          <KeyCard />
          <PolicyCard />
        </div>
      </div>
    </div>
  );
}

function isValidated(): boolean {
  const signers = lastRound.value?.signers;
  return typeof signers === "object" && signers.ofValidators > 0;
}

function Meaning() {
  const { words, meaning } = badgeStatus();
  useTicks(5000);
  return (
    <Card title={words}>
      <p>Every move in this game is written in a public record, which this site keeps and signs. {meaning}</p>
      <p>
        {isValidated()
          ? "Outside checkers that you chose have replayed the moves too. To cheat you, this site would need them to lie as well."
          : "Your browser has only this site’s word that the record follows the rules. Anyone can replay the record to find out, and you can choose outside checkers, called validators, who do that for you."}
      </p>
      <p>
        None of this is needed to play. If your browser catches this site in a false answer, a red warning
        appears.
      </p>
    </Card>
  );
}

function Detail() {
  const { detail, signedBy } = badgeStatus();
  const whyNone = lacksValidators.value
    ? "Your policy has no group named “validators”"
    : "No validator of yours has signed it";
  useTicks(5000);
  return (
    <Card title="In detail" aside={signedBy && <small>Signed by {signedBy}</small>}>
      {detail && <p>{detail}</p>}
      <p>
        The record is a ledger, and its operator runs this site. About once a second the operator signs a{" "}
        <strong>seal</strong>: a fingerprint of every move, board and balance. This browser checks what it
        shows you against the seal, so a false reply is caught.
      </p>
      <p>
        {isValidated()
          ? "Validators that you chose have replayed every move and signed the seal too. To cheat you, the operator would need them to lie as well."
          : `${whyNone}, so the operator could seal a false state. An audit would expose that. To rely on more than the operator, name validators in a policy. The operator’s signature has no time, so unless a witness has signed, the time above is when this browser last asked.`}
      </p>
      <small>
        Some things are in no seal, and so cannot be proved: names, scores and ranks, the population graph,
        and counts such as a game’s players. Each list says below it whether it is proved to leave nothing
        out. The node also serves this app, so the surest check is the <code>lifeledger</code> command.
      </small>
    </Card>
  );
}

function Dismissed() {
  if (dismissed.value.length === 0) return null;
  return (
    <Card title="Dismissed warnings">
      {dismissed.value.map(({ message, exhibit }, i) => (
        <p key={i}>
          {message} <SaveLink {...exhibit}>Save its evidence</SaveLink>
        </p>
      ))}
    </Card>
  );
}

interface SettingProps {
  name: "Key" | "Policy";
  value: ReadonlySignal<string | undefined>;
  onSave: (pasted: string) => void;
  placeholder: string;
  children?: ComponentChildren;
}

function Setting({ name, value, onSave, placeholder, children }: SettingProps) {
  function save(field: (name: string) => string) {
    onSave(field("text"));
    notify(`${name} ${value.value ? "saved" : "removed"}.`);
  }
  const [text, rows] = [value.value, placeholder.split("\n").length + 2];
  return (
    <Form class="stack tight" onSubmit={save}>
      <textarea
        key={text}
        name="text"
        rows={rows}
        aria-label={name}
        placeholder={placeholder}
        defaultValue={text}
      />
      <div class="row">
        <button>Save {name.toLowerCase()}</button>
        {children}
      </div>
    </Form>
  );
}

function KeyCard() {
  return (
    <Card title="The ledger’s key">
      <p class="quiet">
        This browser trusts the key that it first met here. To be sure of it, get it another way, such as from
        the operator, and paste it. The node gives <code>{ledger.value?.key ?? "…"}</code>
      </p>
      <Setting name="Key" value={givenKey.text} onSave={giveKey} placeholder="name+1a2b3c4d+AbCd…">
        {isWrongKey.value && <Failure>It is not this ledger’s.</Failure>}
        {!isWrongKey.value && givenKey.text.value && <span class="alive">It matches.</span>}
      </Setting>
    </Card>
  );
}

function PolicyCard() {
  const example =
    "witness ada KEY\nwitness bo KEY\nwitness cy KEY\ngroup validators 2 ada bo cy\nquorum validators";
  return (
    <Card title="Your validators">
      <p class="quiet">
        A policy names the validators that you trust. Get their lines from them: the node’s own policy is
        ignored, since an operator can invent validators. It is kept for the ledger that you trust now, and
        for no other. Save an empty one to remove it.
      </p>
      {lacksValidators.value && (
        <p class="caution">
          No validator counts, because your policy has no group named <code>validators</code>. Everyone in it
          is taken as a witness, who does not check the moves. Put your validators in a group of that name.
        </p>
      )}
      <Setting name="Policy" value={givenPolicy} onSave={givePolicy} placeholder={example} />
    </Card>
  );
}
