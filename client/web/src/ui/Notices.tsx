import { ledger, link, stoppedBecause } from "../state/connection";
import { heir, ledgerReplaced, trustNewLedger } from "../state/identity";
import { toast } from "../state/toasts";
import { alarms, doubt, evidenceFile } from "../state/verifier";
import { download } from "./files";
import { HeirNotice } from "./HeirNotice";
import { Icon, IconButton } from "./Icon";

function saveEvidence(): void {
  const { name, text } = evidenceFile();
  download(name, text);
}

/** What is wrong with the node, above every page. */
export function Banners() {
  const lost = link.value === "lost";
  return (
    <>
      {alarms.value.length > 0 && (
        <div class="banner alarm" role="alert">
          <Icon name="warning" />
          <div>
            <strong>This node failed a check. Do not trust what it shows.</strong>
            {alarms.value.map((alarm) => (
              <p key={alarm}>{alarm}</p>
            ))}
          </div>
          {ledgerReplaced.value && <button onClick={trustNewLedger}>Trust the new ledger</button>}
          <button onClick={saveEvidence}>Save the evidence</button>
        </div>
      )}
      {heir.value && <HeirNotice heir={heir.value} />}
      {!lost && ledger.value?.role === "read_only" && (
        <Banner>This node is read-only. You can look at everything here, but make no move.</Banner>
      )}
      {lost && <Banner>The node cannot be reached. Trying again; the lab works without it.</Banner>}
      {!lost && stoppedBecause.value && (
        <Banner>This node reports trouble, and shows its last good state: {stoppedBecause.value}</Banner>
      )}
      {!lost && doubt.value && <Banner>The log could not be checked. {doubt.value}</Banner>}
    </>
  );
}

function Banner({ children }: { children: string | string[] }) {
  return (
    <div class="banner" role="alert">
      <Icon name="warning" />
      <div>{children}</div>
    </div>
  );
}

export function Toast() {
  return (
    <div class="toasts" aria-live="assertive">
      {toast.value && (
        <div class={`toast ${toast.value.tone}`}>
          {toast.value.text}
          <IconButton icon="close" label="Close the message" onClick={() => (toast.value = undefined)} />
        </div>
      )}
    </div>
  );
}
