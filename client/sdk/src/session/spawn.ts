// The steps of a spawn: claim the start, prove the claim, ask whether it is a copy, and spawn it or a shift of it.
// Nothing that identifies the start is sent until the claim's proof is stored. The steps can be repeated at any point,
// and pay at most once.
import { claimHash, shifted, type ClaimedStart } from "../ledger/claim.js";
import { ownRefusal, Refusal } from "../ledger/http.js";
import { proofFile } from "../ledger/proof.js";
import { boardHash, boardOf, jsonRowsOf } from "../ledger/rows.js";
import { hasLine } from "../ledger/transaction.js";
import type { Call, EntryRecord, Schemas } from "../ledger/types.js";
import type { Board } from "../life/board.js";
import type { Score } from "../life/ending.js";
import { randomBelow } from "../life/random.js";
import { count, gameName } from "../text.js";
import { provedEntry, proveMove, Unproved } from "./proved.js";
import type { Session } from "./session.js";
import { findInLog, type Amend, type Attempts, type Retrying } from "./submit.js";

const MAX_SHIFTS = 5;
/** A symmetric board has few shifts, so a random one may have been tried already. */
const SHIFT_DRAWS = 64;

/** What the player has agreed to. */
export interface Consent {
  inTheOpen?: boolean;
  evenIfCopy?: boolean;
}

/** The node says that it takes no claims. It may be lying, to see the start. */
export class NoClaims extends Error {
  override name = "NoClaims";

  constructor() {
    super("This node says that it takes no claims.");
  }
}

export class IsCopy extends Error {
  override name = "IsCopy";

  constructor(readonly appraisal: Schemas["Appraisal"]) {
    super("The start is a copy, so it has not been spawned yet.");
  }
}

/** Another game had these cells before the claim, or is the player's own. A shift would only be a copy. */
export class StartTaken extends Refusal {
  constructor(detail: string) {
    super({ status: 422, code: "duplicate_game", detail }, true);
  }
}

export interface ClaimProof {
  ledger: string;
  index: number;
  /** The entry's `.tlog-proof`. */
  text: string;
}

export interface Spawned {
  game: number;
  /** Whether an earlier attempt had spawned it. */
  wasSpawned?: boolean;
  isShifted: boolean;
  /** Whether the check for a copy was incomplete. */
  mayBeCopy?: boolean;
}

export interface Spawning {
  consent: Consent;
  /** Whether the claim has never been sent. */
  isNew: boolean;
  /** The spawns of any shift of this start that have been signed. */
  attempts: Attempts;
  /** Makes a move as the claim's sender. It gives no record if another tab has seen the move through. */
  play: (calls: Call[], retrying: Retrying) => Promise<EntryRecord | undefined>;
  score: () => Promise<Score | undefined>;
  storeProof: (proof: ClaimProof) => void;
  /** Called before each step that cannot be undone. It throws if the spawn is no longer wanted. */
  before?: (step: "claim" | "show" | "pay") => void;
}

export async function claimAndSpawn(
  session: Session,
  claim: ClaimedStart,
  spawning: Spawning,
): Promise<Spawned> {
  const { consent, attempts, play, before } = spawning;
  const earlier = await findSpawn(session, claim, attempts);
  if (earlier) return { ...earlier, wasSpawned: true };
  await requireSpawnable(session, claim);

  before?.("claim");
  const { rule, rows } = claim;
  const scoring = consent.evenIfCopy ? undefined : spawning.score();
  const found = consent.inTheOpen ? undefined : await logClaim(session, claimHash(claim), spawning);
  const score = await scoring;

  before?.("show");
  const appraisal = consent.evenIfCopy
    ? undefined
    : await session.api
        .appraisal({ rule, rows, ...score, found })
        .load()
        .catch(() => undefined);
  if (appraisal && appraisal.taken_by !== null) await requireShiftable(session, claim, boardOf(rows), found);
  if (appraisal && appraisal.copy_of !== null) throw new IsCopy(appraisal);

  before?.("pay");
  const record = await play(
    [{ call: "spawn", salt: consent.inTheOpen ? undefined : claim.salt, rule, rows }],
    {
      attempts,
      amend: found === undefined ? undefined : shiftWhenTaken(session, claim, found),
    },
  );
  const spawned = await (record ? acceptSpawn(session, claim, record) : findSpawn(session, claim, attempts));
  if (!spawned) throw new Error("The start was not spawned.");
  return { ...spawned, mayBeCopy: !consent.evenIfCopy && !(score && appraisal?.complete) };
}

/** Looks in the log for an earlier attempt, which may have been accepted even if the node refused it. */
export async function findSpawn(
  session: Session,
  claim: ClaimedStart,
  attempts: Attempts,
): Promise<Spawned | undefined> {
  const record = await findInLog(session, attempts.list());
  return record && acceptSpawn(session, claim, record);
}

async function acceptSpawn(session: Session, claim: ClaimedStart, record: EntryRecord): Promise<Spawned> {
  await proveMove(session, record, "your spawn");
  const [game, [call]] = [Number(record.events[0]?.game), record.transaction.calls];
  return { game, isShifted: call?.call === "spawn" && call.rows.join() !== claim.rows.join() };
}

async function requireSpawnable({ api, info }: Session, { sender, rows }: ClaimedStart): Promise<void> {
  const { dim = 0, spawn_cost = 0 } = info() ?? {};
  if (rows.length !== dim)
    throw ownRefusal("bad_board", `The ledger’s boards are ${dim}x${dim}, and this one is not.`);
  const missing = spawn_cost - (await api.account(sender).load()).credits;
  if (missing > 0)
    throw ownRefusal("insufficient_credits", `You need ${count(missing, "more credit")}.`, {
      missing_credits: missing,
    });
}

/** Sends the claim unless the log has it, and stores its proof. Returns the index of its entry. */
async function logClaim(
  session: Session,
  hash: string,
  { isNew, play, storeProof }: Spawning,
): Promise<number> {
  if ((session.info()?.protocol ?? 1) < 2) throw new NoClaims();
  const firstEntry = async () =>
    (
      await session.api
        .claim(hash)
        .load()
        .catch(() => null)
    )?.entry;
  const amend: Amend = (_, { code }) =>
    code === "malformed" ? Promise.reject(new NoClaims()) : Promise.resolve(undefined);

  let index = isNew ? undefined : await firstEntry();
  if (index === undefined) {
    const record = await play([{ call: "claim", hash }], { amend });
    // Anyone may have posted the same hash first, and that entry then counts.
    index = Math.min(record?.index ?? Infinity, (await firstEntry()) ?? Infinity);
    if (index === Infinity) throw new Unproved("The claim was not made.");
  }
  const entry = await provedEntry(session, index, "your claim", (text) => hasLine(text, `claim ${hash}`));
  storeProof({ ledger: (await session.trustedLedger()).id, index, text: proofFile(entry) });
  return index;
}

/** Throws unless it was someone else who spawned this board, after the claim. */
async function requireShiftable(
  { api }: Session,
  claim: ClaimedStart,
  board: Board,
  found = Infinity,
): Promise<void> {
  const [taker] = (await api.games({ start: boardHash(board), limit: 1 }).load()).items;
  if (!taker) return;
  const game = gameName(taker.game);
  if (taker.owner === claim.sender) throw new StartTaken(`You have already spawned this start, as ${game}.`);
  if (taker.entry < found && board.equals(boardOf(claim.rows)))
    throw new StartTaken(`This start is taken by ${game}, which was there first.`);
}

function shiftWhenTaken(session: Session, claim: ClaimedStart, found: number): Amend {
  const tried: Board[] = [];
  return async ([call], { code }): Promise<Call[] | undefined> => {
    if (code !== "duplicate_game" || call?.call !== "spawn") return undefined;
    const board = boardOf(call.rows);
    await requireShiftable(session, claim, board, found);
    const next = tried.push(board) <= MAX_SHIFTS && untriedShift(board, tried);
    if (!next)
      throw ownRefusal(
        "duplicate_game",
        "The node says that this start, and every shift of it that was tried, has been taken.",
      );
    return [{ ...call, rows: jsonRowsOf(next) }];
  };
}

function untriedShift(board: Board, tried: Board[]): Board | undefined {
  for (let draw = 0; draw < SHIFT_DRAWS; draw++) {
    const shift = shifted(board, randomBelow(board.width), randomBelow(board.height));
    if (!tried.some((each) => each.equals(shift))) return shift;
  }
  return undefined;
}
