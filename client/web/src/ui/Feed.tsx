import type { EntryRecord } from "@sdk/ledger/types";
import { nodeTime } from "../state/connection";
import { dismiss, type Move } from "../state/moves";
import { paths } from "../state/router";
import { me } from "../state/wallet";
import { ago, SIGNER_NOTE } from "../text";
import { rowCheck } from "../trust/checks";
import { CallText } from "./CallText";
import { IconButton } from "./Icon";
import { Key, Player } from "./Name";
import { Proof } from "./Proof";
import { useTicks, type Parent } from "./parts";

/** `fits` is whether the record belongs in this list. */
export function Row({ record, fits, children }: Partial<Parent> & { record: EntryRecord; fits: boolean }) {
  const { index, time, transaction } = record;
  useTicks(30_000);
  return (
    <li>
      <span>
        <Player account={transaction.sender} /> <CallText calls={transaction.calls} logged={record} />
        {transaction.signer !== undefined && (
          <small class="signer">
            {" "}
            · signer <Key of={transaction.signer} />
          </small>
        )}
        {children}
      </span>
      <span class="when row">
        <Proof checks={[rowCheck(record, fits)]} />
        <a href={paths.entry(index)} title={`Entry ${index}`}>
          <span class="index">#{index} · </span>
          {ago(nodeTime() - time)}
        </a>
      </span>
    </li>
  );
}

/** Goes below a list of rows. */
export const SignerNote = ({ records }: { records: EntryRecord[] }) =>
  records.some(({ transaction }) => transaction.signer !== undefined) && (
    <small class="proof-note">{SIGNER_NOTE}</small>
  );

function MoveRow({ move }: { move: Move }) {
  return (
    <li class={move.failure ? "failed" : "pending"}>
      <span>
        <Player account={move.signing?.transaction.sender ?? me.value ?? ""} />{" "}
        {move.failure ? "tried to" : "asked to"} <CallText calls={move.calls} />
        {move.failure && <small>Failed: {move.failure}</small>}
      </span>
      {move.failure ? (
        <IconButton icon="close" label="Dismiss" onClick={() => dismiss(move)} />
      ) : (
        <small>{move.turnAt ? "in line" : move.signing ? "pending" : "waiting"}</small>
      )}
    </li>
  );
}

interface Props {
  /** Newest first. */
  records?: EntryRecord[];
  belongs?: (record: EntryRecord) => boolean;
  moves?: Move[];
}

export function Feed({ records = [], belongs = () => true, moves = [] }: Props) {
  const isInOrder = ({ index }: EntryRecord, i: number) => index < (records[i - 1]?.index ?? Infinity);
  return (
    <>
      <ol class="feed">
        {moves.map((move) => (
          <MoveRow key={move.id} move={{ ...move }} />
        ))}
        {records.map((record, i) => (
          <Row key={record.index} record={record} fits={belongs(record) && isInOrder(record, i)} />
        ))}
      </ol>
      <SignerNote records={records} />
    </>
  );
}
