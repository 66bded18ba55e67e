import { useCallback } from "preact/hooks";
import { api } from "../ledger/api";
import { entryText, idOf, signedText } from "../ledger/transaction";
import { logSize } from "../state/connection";
import { paths } from "../state/router";
import { proveEntry, raiseAlarm } from "../state/verifier";
import { number } from "../text";
import { Deeds } from "../ui/Feed";
import { download } from "../ui/files";
import { useLoaded, useTitle } from "../ui/hooks";
import { Icon } from "../ui/Icon";
import { Card, Player, Waiting } from "../ui/parts";

/** The proof covers an entry's text, so the summary beside it is believed only if it spells that text. */
async function loadEntry(index: number) {
  const entry = await api.entry(index);
  const record = "transaction" in entry ? entry : undefined;
  if (record && (entryText(record) !== entry.text || idOf(signedText(record.transaction)) !== record.id)) {
    raiseAlarm(
      `The node’s summary of entry ${number(index)} is not what the entry says.`,
      JSON.stringify(entry),
    );
  }
  return { text: entry.text, record };
}

export function EntryPage({ index }: { index: number }) {
  const { value: entry, error } = useLoaded(useCallback(() => loadEntry(index), [index]));
  const record = entry?.record;
  useTitle(`Entry ${number(index)}`);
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
      {entry ? (
        <>
          <Card title={record ? "Move" : index === 0 ? "Genesis" : "Succession"}>
            {record ? (
              <dl class="facts">
                <dt>What</dt>
                <dd>
                  <Player account={record.transaction.sender} />{" "}
                  <Deeds calls={record.transaction.calls} events={record.events} />
                </dd>
                <dt>When</dt>
                <dd>{new Date(record.time).toLocaleString()}, by the node’s clock</dd>
                <dt>Id</dt>
                <dd>
                  <code>{record.id}</code>
                </dd>
              </dl>
            ) : (
              <p>
                {index === 0
                  ? "The first entry fixes the rules, and the ledger’s first key and id."
                  : "Here an heir carried the world on under a new key and id. Games, tokens and credits stayed as they were."}
              </p>
            )}
            <pre>{entry.text}</pre>
          </Card>
          <Proof index={index} text={entry.text} />
        </>
      ) : (
        <Waiting error={error} />
      )}
    </div>
  );
}

function Proof({ index, text }: { index: number; text: string }) {
  const { value: file, error } = useLoaded(useCallback(() => proveEntry(index, text), [index, text]));
  return (
    <Card title="Proof">
      {file ? (
        <>
          <p class="row alive">
            <Icon name="checked" /> This browser checked that the entry is in the signed log.
          </p>
          <div class="row">
            <button onClick={() => download(`entry-${index}.tlog-proof`, file)}>Save the proof</button>
            <small>
              Anyone can check it offline with <code>lifeledger verify</code>.
            </small>
          </div>
        </>
      ) : (
        <Waiting error={error} />
      )}
    </Card>
  );
}
