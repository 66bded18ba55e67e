// Moves the owner key from the browser to paper, and gives the browser a key that can be revoked.
import { useMemo, useState } from "preact/hooks";
import { orUndefined } from "@sdk/errors";
import type { SigningKey } from "@sdk/ledger/keys";
import type { AccountKey } from "@sdk/ledger/types";
import { wordFor, wordsOf } from "@sdk/ledger/words";
import { SECRET_FIELD, useTask, Working } from "../devices/OwnerStep";
import { takeOwnKey } from "../devices/grants";
import { paths } from "../state/router";
import { heldOwner, keyOf, useKeys, wallets, type Wallet } from "../state/wallet";
import { keysCheck } from "../trust/checks";
import { isLocalFork } from "../trust/local-fork";
import { Proof } from "../ui/Proof";
import { Button, Card, Form, useTitle, Waiting } from "../ui/parts";

const WORDS_CHECKED = 3;

export function SecurePage() {
  const { active } = wallets.value;
  const { value: keys, error, readAt } = useKeys(active?.account);
  useTitle("Secure my account");
  return (
    <div class="page narrow">
      <h1>Secure my account</h1>
      {!active && (
        <p>
          You have no account yet. Your first move makes one, or you can <a href={paths.signIn}>sign in</a>.
        </p>
      )}
      {active &&
        (keys ? <Progress active={active} keys={keys} readAt={readAt} /> : <Waiting error={error} />)}
    </div>
  );
}

interface ProgressProps {
  active: Wallet;
  keys: AccountKey[];
  readAt: number;
}

function Progress({ active: { account, publicKey }, keys, readAt }: ProgressProps) {
  const held = heldOwner(account, keys);
  // Another tab may just have removed it.
  const owner = useMemo(() => held && orUndefined(() => keyOf(held)), [held]);
  if (isLocalFork.value)
    return <p>An account cannot be secured on a local fork. Do that where you play for real.</p>;
  if (owner) return <Backup key={account + owner.publicKey} owner={owner} />;
  if (publicKey === account)
    return <p>This browser’s key is no longer an owner, so it cannot secure the account.</p>;
  return (
    <Card
      title="Your account is secured"
      aside={<Proof checks={[keysCheck(account, keys)]} readAt={readAt} />}
    >
      <p>
        This browser holds no owner key, and plays with a key of its own. If you lose it, revoke that key from
        any other device with your words. Keep them safe: nobody can give them to you again.
      </p>
      <div class="row">
        <a class="button primary" href={paths.devices}>
          Add a passkey or a device
        </a>
      </div>
    </Card>
  );
}

function somePositions(outOf: number): number[] {
  const positions = new Set<number>();
  while (positions.size < WORDS_CHECKED) positions.add(Math.floor(Math.random() * outOf));
  return [...positions].sort((a, b) => a - b);
}

function Backup({ owner }: { owner: SigningKey }) {
  const [step, setStep] = useState<"start" | "write" | number[]>("start");
  const [isBusy, run] = useTask();
  const words = wordsOf(owner);

  if (step === "start") {
    return (
      <Card title="24 words will own your account">
        <p>
          You write them down, and this browser then swaps its owner key for one that you can revoke. The
          words get you back in on any device, even if this one is lost.
        </p>
        <p class="caution">Whoever sees the words can take your account, so check that nobody is watching.</p>
        <div class="row">
          <button class="primary" onClick={() => setStep("write")}>
            Show the words
          </button>
        </div>
      </Card>
    );
  }
  if (step === "write") {
    // The key leaves the browser for every account that it plays as.
    const accounts = wallets.value.all.filter(
      ({ account, publicKey }) => publicKey === owner.publicKey && account !== publicKey,
    );
    return (
      <Card title="Write these down, in order">
        <ol class="words" translate={false}>
          {words.map((word, i) => (
            <li key={i}>
              <span class="quiet">{i + 1}.</span> {word}{" "}
            </li>
          ))}
        </ol>
        {accounts.map(({ account }) => (
          <p key={account}>
            Write this line down too. The words need it to open that account: <code>account {account}</code>
          </p>
        ))}
        <div class="row">
          <button class="primary" onClick={() => setStep(somePositions(words.length))}>
            I have written them down
          </button>
        </div>
      </Card>
    );
  }

  async function finish(positions: number[], field: (name: string) => string) {
    const typed = (at: number) => field(`word-${at}`).toLowerCase();
    const wrong = positions.find((at) => wordFor(typed(at).replace(/[^a-z]/g, "")) !== words[at]);
    if (wrong !== undefined) throw new Error(`That is not word ${wrong + 1}. Check what you wrote down.`);
    await takeOwnKey(owner);
  }
  return (
    <Card title="Check what you wrote">
      <Form class="stack tight" onSubmit={(field) => run(() => finish(step, field))}>
        {step.map((at) => (
          <label key={at}>
            Word {at + 1}
            <input name={`word-${at}`} {...SECRET_FIELD} readOnly={isBusy} />
          </label>
        ))}
        <div class="row wrap">
          <Button class="primary" disabled={isBusy}>
            Finish
          </Button>
          <Button type="button" disabled={isBusy} onClick={() => setStep("write")}>
            Show the words again
          </Button>
        </div>
        {isBusy && <Working />}
      </Form>
    </Card>
  );
}
