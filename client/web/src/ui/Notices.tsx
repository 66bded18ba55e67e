import { ShorterLog } from "@sdk/session/history";
import { isOffline, ledger, stoppedBecause } from "../state/connection";
import { paths } from "../state/router";
import { entries, messageOf } from "../text";
import { alarms, bestEvidence, dismissAlarms, isFork } from "../trust/alarms";
import { describeLateSeal } from "../trust/badge";
import {
  followSuccessor,
  isWrongKey,
  ledgerReplaced,
  mayReplacePin,
  successor,
  trustNewLedger,
  type Successor,
} from "../trust/identity";
import { isLocalFork } from "../trust/local-fork";
import { givenPolicy } from "../trust/policies";
import { lastRound, roundFailure } from "../trust/verifier";
import { Icon } from "./Icon";
import { download } from "./files";
import { SaveLink, type Parent } from "./parts";

export function Banner({ loud, children }: Parent & { loud?: boolean }) {
  return (
    <div class={loud ? "banner row alarm" : "banner row"} role="alert">
      <Icon name="warning" />
      <div>{children}</div>
    </div>
  );
}

function Alarms() {
  const save = () => {
    const { name, text } = bestEvidence();
    download(name, text);
  };
  return (
    <Banner loud>
      <strong>This site failed a check. Do not trust what it shows.</strong>
      {alarms.value.map(({ message }) => (
        <p key={message}>{message}</p>
      ))}
      <p>
        Dismissing this keeps the evidence on the page behind the badge
        {alarms.value.some(isFork) && ", and accepts the node’s present history"}.
      </p>
      <p class="row">
        <button onClick={save}>Save the evidence</button>
        <button onClick={dismissAlarms}>Dismiss the warning</button>
      </p>
    </Banner>
  );
}

function SuccessorNotice({ successor }: { successor: Successor }) {
  const { key, succession, earlier, extendsSeen } = successor;
  const seen = earlier.checkpoint;
  return (
    <Banner loud={!extendsSeen}>
      <strong>
        {extendsSeen
          ? "This ledger has passed to a successor, under a new key."
          : "This ledger has passed to a successor that has diverged from what you saw."}
      </strong>
      <p>
        The succession comes after {entries(succession.index)}.{" "}
        {extendsSeen
          ? "Its log extends all that this browser had seen."
          : `Like a fork, its log does not extend the ${entries(seen?.size ?? 0)} that the old key signed: moves that you saw, perhaps your own, are lost here.`}{" "}
        {succession.follows !== earlier.id &&
          "It does not follow your ledger directly: there was another succession, or this one is illegal, and an audit decides."}
      </p>
      <p>
        New key: <code>{key}</code>
      </p>
      <p>
        Anyone can make a successor, so get its key by a second channel too, such as from an operator whom you
        know. Until you follow it, you can look but not move. Your wallet carries over.{" "}
        {givenPolicy.value &&
          "Your policy stays with the old ledger, so no validator counts here until you give one again."}
      </p>
      <p class="row">
        <button onClick={() => followSuccessor(successor)}>Follow the successor</button>
        {seen && (
          <button onClick={() => download("predecessor.checkpoint", seen.note)}>
            Save the old checkpoint
          </button>
        )}
      </p>
    </Banner>
  );
}

/** Which ledger this is, if it is not the one that the player trusts. */
function OtherLedgerNotice() {
  if (successor.value) return <SuccessorNotice successor={successor.value} />;
  if (ledgerReplaced.value && !mayReplacePin(ledger.value?.key ?? "")) {
    return (
      <Banner loud>
        <strong>This address now serves a local fork, and not the ledger that you trust here.</strong>
        <p>
          Nothing is checked and you can make no move. If you started the fork, serve it on another port with{" "}
          <code>--listen</code>. If you did not, do not trust this node.
        </p>
      </Banner>
    );
  }
  if (ledgerReplaced.value) {
    return (
      <Banner loud>
        <strong>This address now serves a different ledger from the one that you used before.</strong>
        <p>Until you trust it, nothing is checked and you can make no move.</p>
        <p class="row">
          <button onClick={trustNewLedger}>Trust the new ledger</button>
        </p>
      </Banner>
    );
  }
  if (!isWrongKey.value) return null;
  return (
    <Banner loud>
      <strong>This ledger’s key is not the one that you gave.</strong>
      <p>
        Nothing is checked and you can make no move. <a href={paths.trust}>Compare the two keys</a>.
      </p>
    </Banner>
  );
}

function Trouble() {
  if (isOffline.value)
    return <Banner>The node cannot be reached. Trying again; the lab works without it.</Banner>;
  const { error, lasts } = roundFailure.value ?? {};
  const found = lastRound.value;
  return (
    <>
      {ledger.value?.role === "read_only" && (
        <Banner>This node is read-only. You can look at everything here, but make no move.</Banner>
      )}
      {stoppedBecause.value && (
        <Banner>This node reports trouble, and shows its last good state: {stoppedBecause.value}</Banner>
      )}
      {lasts && (
        <Banner>
          The log could not be checked. {messageOf(error)}{" "}
          {error instanceof ShorterLog && (
            <SaveLink name="checkpoint" text={error.known.note}>
              Save the longer checkpoint
            </SaveLink>
          )}
        </Banner>
      )}
      {!error && found?.isSealLate && <Banner>{describeLateSeal(found)}</Banner>}
    </>
  );
}

/** What is wrong with the node, above every page. */
export function Banners() {
  return (
    <>
      {isLocalFork.value && (
        <Banner>
          <strong>This is a local fork.</strong> It is only a rehearsal: no move, claim or change of keys here
          counts in the real ledger.
        </Banner>
      )}
      {alarms.value.length > 0 && <Alarms />}
      <OtherLedgerNotice />
      <Trouble />
    </>
  );
}
