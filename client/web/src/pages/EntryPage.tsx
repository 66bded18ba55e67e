import type { EntryRecord } from "@sdk/ledger/types";
import { api } from "../api";
import { logSize } from "../state/connection";
import { useRead } from "../state/reads";
import { paths } from "../state/router";
import { number, SIGNER_NOTE } from "../text";
import { rowCheck, textCheck } from "../trust/checks";
import { proveEntry } from "../trust/saved-proofs";
import { lastRound } from "../trust/verifier";
import { CallText } from "../ui/CallText";
import { Icon } from "../ui/Icon";
import { Missing } from "../ui/Missing";
import { Player } from "../ui/Name";
import { saveProof, useProof } from "../ui/Proof";
import { Card, Fact, Failure, useTitle, Waiting } from "../ui/parts";

const OTHER_KINDS = new Map<string | undefined, keyof typeof MEANINGS>([
  ["lifeledger/1 genesis", "Genesis"],
  ["lifeledger/2 succession", "Succession"],
]);

const MEANINGS = {
  Genesis: "The first entry fixes the rules, and the ledger’s first key and id.",
  Succession:
    "Here a successor continued the ledger under a new key and id. Games, tokens and credits stayed as they were.",
  "Unknown entry": "This entry needs a newer program. Reload the page to update the app.",
};

export function EntryPage({ index }: { index: number }) {
  const { value: entry, error } = useRead(api.entry(index), { followMs: 5000 });
  const record = entry?.transaction && ({ ...entry, index } as EntryRecord);
  useTitle(`Entry ${number(index)}`);
  const isSigned = index < (lastRound.value?.checkpoint.size ?? 0);
  if (entry === null && !isSigned) return <Missing>There is no entry {number(index)} yet.</Missing>;
  const isWithheld =
    entry === null || (entry && /^lifeledger\/[12] transaction\n/.test(entry.text) && !record);
  const kind = OTHER_KINDS.get(entry?.text.split("\n")[0]) ?? "Unknown entry";
  return (
    <div class="page narrow">
      <div class="row spread">
        <h1>Entry {number(index)}</h1>
        <div class="row">
          {index > 0 && (
            <a class="button" href={paths.entry(index - 1)}>
              Previous
            </a>
          )}
          {index + 1 < logSize.value && (
            <a class="button" href={paths.entry(index + 1)}>
              Next
            </a>
          )}
        </div>
      </div>
      {entry && !isWithheld ? (
        <>
          <Card title={record ? "Move" : kind}>
            {record ? (
              <dl class="facts">
                <Fact name="What">
                  <Player account={record.transaction.sender} />{" "}
                  <CallText calls={record.transaction.calls} logged={record} />
                </Fact>
                <Fact name="Signer">
                  <code>{record.transaction.signer ?? record.transaction.sender}</code>
                  {record.transaction.signer === undefined && ", the account’s first key"}. {SIGNER_NOTE}
                </Fact>
                <Fact name="When">{new Date(record.time).toLocaleString()}, by the node’s clock</Fact>
                <Fact name="Id">
                  <code>{record.id}</code>
                </Fact>
              </dl>
            ) : (
              <p>{MEANINGS[kind]}</p>
            )}
            <pre>{entry.text}</pre>
          </Card>
          <ProofCard index={index} text={entry.text} record={record} />
        </>
      ) : (
        <Waiting error={isWithheld ? "The node has signed this entry, but does not show it." : error} />
      )}
    </div>
  );
}

function ProofCard({ index, text, record }: { index: number; text: string; record?: EntryRecord }) {
  const status = useProof([textCheck(index, text), ...(record ? [rowCheck(record)] : [])]);
  return (
    <Card title="Proof">
      {status === "proved" && (
        <p class="row alive">
          <Icon name="checked" /> This browser checked that the entry is in the signed log.
        </p>
      )}
      {status === "open" && <p class="quiet">Not yet proved to be in a sealed log.</p>}
      {status === "false" && <Failure>This is not what the signed log holds.</Failure>}
      <div class="row">
        <button onClick={() => saveProof(() => proveEntry(index, text))}>Save the proof</button>
        <small>
          Anyone can check it offline with <code>lifeledger verify</code>.
        </small>
      </div>
    </Card>
  );
}
