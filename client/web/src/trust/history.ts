// Checks that the node's log extends the longest signed log that this browser has seen, on this or an earlier visit.
import { askLog, type Founding } from "../ledger/founding";
import { openCheckpoint, type Checkpoint } from "../ledger/note";
import type { Questions, SignedLog } from "../ledger/signed-log";
import { Fork, Violation } from "../ledger/violation";
import { storage } from "../state/storage";
import { entries, number } from "../text";
import { longestSeen, newestCheckpoint } from "./identity";
import { awaitedReceipts } from "./receipts";

const REMEMBERED_CHECKPOINTS = 200;

/** A replica may lag, so a shorter log raises no alarm by itself. Nothing is proved against it. */
export class ShorterLog extends Error {
  constructor(
    size: number,
    readonly known: Checkpoint,
  ) {
    super(
      `The node's log has ${entries(size)}, but it signed ${number(known.size)} before. It is lagging, or it was rolled back.`,
    );
  }
}

/** The checkpoints that this page has seen, in order of size. */
let seen: Checkpoint[] = [];

/** Asks the node, and throws unless its log extends all that has been seen. */
export async function askConsistentLog(founding: Founding, questions: Questions): Promise<SignedLog> {
  const note = newestCheckpoint(founding.id);
  const known = note === undefined ? undefined : await openCheckpoint(note, founding.key);
  // The stored checkpoint may come from another tab, so this page's own last one is checked too.
  const earlier = [known, seen.at(-1)].flatMap((checkpoint) => checkpoint ?? []);
  const log = await askLog(founding.key, { ...questions, prefixes: earlier.map(({ size }) => size) });
  const { size } = log.checkpoint;
  if (size <= (founding.succession?.index ?? 0))
    throw new Violation("The checkpoint covers only entries from before the succession.");
  const longer = earlier.find((checkpoint) => checkpoint.size > size);
  if (longer) {
    await requireNoRollback(founding, longer, size);
    throw new ShorterLog(size, longer);
  }
  for (const checkpoint of earlier) log.requireExtends(checkpoint);

  if (size > longestSeen(founding.id)) storage.set(`checkpoint:${founding.id}`, log.checkpoint.note);
  if (size > (seen.at(-1)?.size ?? 0)) seen = [...seen, log.checkpoint].slice(-REMEMBERED_CHECKPOINTS);
  return log;
}

/** A shorter log was rolled back, and is not just lagging, if it contradicts an earlier checkpoint or has a new move. */
async function requireNoRollback({ key }: Founding, known: Checkpoint, size: number): Promise<void> {
  const earlier = seen.findLast((checkpoint) => checkpoint.size <= size);
  const move = awaitedReceipts.peek().find(({ index, seenBefore }) => index < seenBefore);
  const log = await askLog(key, {
    prefixes: earlier ? [earlier.size] : [],
    entries: move ? [String(move.index)] : [],
  });
  if (earlier && earlier.size <= log.checkpoint.size) log.requireExtends(earlier);
  if (!move || log.entry(String(move.index))?.text !== move.text) return;
  throw new Fork(
    `History was rewritten: the node had signed ${entries(known.size)}, and then put your new move in a log of ${number(log.checkpoint.size)}. It was rolled back.`,
    known,
    log.checkpoint,
  );
}
