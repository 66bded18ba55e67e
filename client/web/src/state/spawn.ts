// The steps of a spawn: claim the start, prove the claim, ask whether it is a copy, and spawn it or a shift of it.
// Nothing that identifies the start is sent until the claim's proof is stored. The steps can be repeated at any point,
// and pay at most once.
import { findScore } from "../lab/use-fate";
import { api } from "../ledger/api";
import { shifted } from "../ledger/claim";
import { boardHash, boardOf, jsonRowsOf } from "../ledger/rows";
import type { Call, EntryRecord, Schemas } from "../ledger/types";
import type { Board } from "../life/board";
import { parseRule } from "../life/spelling";
import { count, gameName } from "../text";
import { proveClaim, proveSpawn } from "../trust/claims";
import { trustedLedger } from "../trust/identity";
import { attemptsAt, noteOutcome, saveFile, storeProof, type Claim } from "./claims";
import { dim, ledger, spawnCost } from "./connection";
import { playOrThrow } from "./moves";
import { findInLog, type Amend } from "./submit";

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
  constructor() {
    super("This node says that it takes no claims.");
  }
}

export class IsCopy extends Error {
  constructor(readonly appraisal: Schemas["Appraisal"]) {
    super("The start is a copy, so it has not been spawned yet.");
  }
}

/** Another game had these cells before the claim, or is the player's own. A shift would only be a copy. */
export class StartTaken extends Error {}

export interface Spawned {
  game: number;
  /** Whether an earlier attempt had spawned it. */
  wasSpawned?: boolean;
  isShifted: boolean;
  /** Whether the check for a copy was incomplete. */
  mayBeCopy?: boolean;
  /** The name of the claim file, if it was saved because the browser could not store the claim. */
  savedAs?: string;
}

interface Press {
  consent: Consent;
  /** Whether the claim has never been sent. */
  isNew: boolean;
  /** Called before each step that cannot be undone. It throws if the spawn is no longer wanted. */
  before: (step: "claim" | "show" | "pay") => void;
}

export async function claimAndSpawn(claim: Claim, { consent, isNew, before }: Press): Promise<Spawned> {
  const { id } = await trustedLedger();
  const earlier = await findSpawn(claim, id);
  if (earlier) return { ...earlier, wasSpawned: true };
  await requireSpawnable(claim);

  before("claim");
  const { sender, rule, rows, lifespan } = claim;
  const scoring = consent.evenIfCopy ? undefined : findScore(boardOf(rows), parseRule(rule), lifespan);
  const { found, savedAs } = consent.inTheOpen ? {} : await logClaim(claim, isNew);
  const score = await scoring;

  before("show");
  const appraisal = consent.evenIfCopy
    ? undefined
    : await api
        .appraisal({ rule, rows, ...score, found })
        .load()
        .catch(() => undefined);
  if (appraisal && appraisal.taken_by !== null) await requireShiftable(claim, boardOf(rows), found);
  if (appraisal && appraisal.copy_of !== null) throw new IsCopy(appraisal);

  before("pay");
  const record = await playOrThrow(
    [{ call: "spawn", salt: consent.inTheOpen ? undefined : claim.salt, rule, rows }],
    {
      account: sender,
      attempts: attemptsAt(claim, id),
      amend: found === undefined ? undefined : shiftWhenTaken(claim, found),
    },
  );
  // Without a record, another tab has seen the move through.
  const spawned = record ? await acceptSpawn(claim, record) : await findSpawn(claim, id);
  if (!spawned) throw new Error("The start was not spawned.");
  return { ...spawned, savedAs, mayBeCopy: !consent.evenIfCopy && !(score && appraisal?.complete) };
}

/** Looks in the log for an earlier attempt, which may have been accepted even if the node refused it. */
export async function findSpawn(claim: Claim, ledgerId: string): Promise<Spawned | undefined> {
  const record = await findInLog(attemptsAt(claim, ledgerId).list());
  return record && acceptSpawn(claim, record);
}

async function acceptSpawn(claim: Claim, record: EntryRecord): Promise<Spawned> {
  await proveSpawn(record);
  const [game, [call]] = [Number(record.events[0]?.game), record.transaction.calls];
  noteOutcome(claim, { game });
  return { game, isShifted: call?.call === "spawn" && call.rows.join() !== claim.rows.join() };
}

async function requireSpawnable({ sender, rows }: Claim): Promise<void> {
  if (rows.length !== dim.value)
    throw new Error(`The ledger’s boards are ${dim.value}x${dim.value}, and this one is not.`);
  const missing = spawnCost.value - (await api.account(sender).load()).credits;
  if (missing > 0) throw new Error(`You need ${count(missing, "more credit")}.`);
}

/** Sends the claim unless the log has it, and stores its proof. `found` is the index of its entry. */
async function logClaim(claim: Claim, isNew: boolean): Promise<{ found: number; savedAs?: string }> {
  if ((ledger.value?.protocol ?? 1) < 2) throw new NoClaims();
  const { hash, sender } = claim;
  const firstEntry = async () =>
    (
      await api
        .claim(hash)
        .load()
        .catch(() => null)
    )?.entry;
  const amend: Amend = (_, { code }) =>
    code === "malformed" ? Promise.reject(new NoClaims()) : Promise.resolve(undefined);

  let index = isNew ? undefined : await firstEntry();
  if (index === undefined) {
    const record = await playOrThrow([{ call: "claim", hash }], { account: sender, amend });
    // Anyone may have posted the same hash first, and that entry then counts.
    index = Math.min(record?.index ?? Infinity, (await firstEntry()) ?? Infinity);
    if (index === Infinity) throw new Error("The claim was not made.");
  }
  const proof = await proveClaim(hash, index);
  return { found: index, savedAs: storeProof(claim, proof) ? undefined : saveFile(claim, proof) };
}

/** Throws unless it was someone else who spawned this board, after the claim. */
async function requireShiftable(claim: Claim, board: Board, found = Infinity): Promise<void> {
  const [taker] = (await api.games({ start: boardHash(board), limit: 1 }).load()).items;
  if (!taker) return;
  if (taker.owner === claim.sender)
    throw new StartTaken(`You have already spawned this start, as ${gameName(taker.game)}.`);
  if (taker.entry < found && board.equals(boardOf(claim.rows)))
    throw new StartTaken(`This start is taken by ${gameName(taker.game)}, which was there first.`);
}

function shiftWhenTaken(claim: Claim, found: number): Amend {
  const tried: Board[] = [];
  return async ([call], { code }): Promise<Call[] | undefined> => {
    if (code !== "duplicate_game" || call?.call !== "spawn") return undefined;
    const board = boardOf(call.rows);
    await requireShiftable(claim, board, found);
    const next = tried.push(board) <= MAX_SHIFTS && untriedShift(board, tried);
    if (!next)
      throw new Error("The node says that this start, and every shift of it that was tried, has been taken.");
    return [{ ...call, rows: jsonRowsOf(next) }];
  };
}

function untriedShift(board: Board, tried: Board[]): Board | undefined {
  for (let draw = 0; draw < SHIFT_DRAWS; draw++) {
    const [left = 0, up = 0] = crypto.getRandomValues(new Uint32Array(2));
    const shift = shifted(board, left % board.width, up % board.height);
    if (!tried.some((each) => each.equals(shift))) return shift;
  }
  return undefined;
}
