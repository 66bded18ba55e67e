import { useEffect, useState } from "preact/hooks";
import { isOffline, ledger, stoppedBecause } from "../state/connection";
import { paths } from "../state/router";
import { toast } from "../state/toasts";
import { messageOf } from "../text";
import { alarms, bestEvidence, dismissAlarms, isFork } from "../trust/alarms";
import { ShorterLog } from "../trust/history";
import { successor, isWrongKey, ledgerReplaced, trustNewLedger } from "../trust/identity";
import { describeLateSeal } from "../trust/badge";
import { roundFailure, lastRound } from "../trust/verifier";
import { Banner } from "./Banner";
import { download } from "./files";
import { SuccessorNotice } from "./SuccessorNotice";
import { IconButton } from "./Icon";
import { SaveLink } from "./parts";
import { STRAY_TAP_MS } from "./SpendButton";

function Alarms() {
  const save = () => {
    const { name, text } = bestEvidence();
    download(name, text);
  };
  return (
    <Banner loud>
      <strong>This node failed a check. Do not trust what it shows.</strong>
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

/** Which ledger this is, if it is not the one that the player trusts. */
function OtherLedgerNotice() {
  if (successor.value) return <SuccessorNotice successor={successor.value} />;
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
      {alarms.value.length > 0 && <Alarms />}
      <OtherLedgerNotice />
      <Trouble />
    </>
  );
}

/** A closed message still catches taps for a moment, since a button that spends may be under it. */
export function Toast() {
  const now = toast.value;
  const [last, setLast] = useState(now);
  useEffect(() => {
    const timer = setTimeout(() => setLast(now), now ? 0 : STRAY_TAP_MS);
    return () => clearTimeout(timer);
  }, [now]);
  const shown = now ?? last;
  return (
    <div class="toasts" aria-live="assertive">
      {shown && (
        <div class={`toast ${now ? shown.tone : "gone"}`}>
          <span>{shown.text}</span>
          <IconButton icon="close" label="Close the message" onClick={() => (toast.value = undefined)} />
        </div>
      )}
    </div>
  );
}
