// A claim on a start, the shifts that it covers, and the file that proves it. See docs/protocol.md.
import { randomBytes } from "@noble/hashes/utils";
import { hex } from "@scure/base";
import type { Board } from "../life/board.js";
import { boardHash, boardOf, rowsOf } from "./rows.js";
import { idOf, lines } from "./transaction.js";
import type { Rows } from "./types.js";

/** What a claim hides until the start is spawned. */
export interface ClaimedStart {
  sender: string;
  salt: string;
  rule: string;
  rows: Rows;
}

function shiftAcross(rows: bigint[], by: number): bigint[] {
  const dim = rows.length;
  return rows.map((row) => BigInt.asUintN(dim, (row << BigInt(by)) | (row >> BigInt(dim - by))));
}

const shiftUp = (rows: bigint[], by: number) => [...rows.slice(by), ...rows.slice(0, by)];

/** Moves a square board left and up, round the torus. */
export const shifted = (board: Board, left: number, up: number) =>
  boardOf(shiftUp(shiftAcross(rowsOf(board), left), up));

/** Takes linear time: a top row that loses after some equal rows rules out those rows as the top too. */
function leastShiftUp(rows: bigint[]): bigint[] {
  const at = (index: number) => rows[index % rows.length] ?? 0n;
  let [best, rival, equal] = [0, 1, 0];
  while (rival < rows.length && equal < rows.length) {
    const difference = at(rival + equal) - at(best + equal);
    if (difference > 0n) rival += equal + 1;
    if (difference < 0n) {
      best = Math.max(best + equal + 1, rival);
      rival = best + 1;
    }
    equal = difference === 0n ? equal + 1 : 0;
  }
  return shiftUp(rows, best);
}

function lower(one: bigint[], other: bigint[]): bigint[] {
  const at = one.findIndex((row, y) => row !== other[y]);
  return (other[at] ?? 0n) < (one[at] ?? 0n) ? other : one;
}

/** The hash of the board's least shift, which all its shifts share. */
export function leastShiftHash(board: Board): string {
  const rows = rowsOf(board);
  return boardHash(boardOf(rows.map((_, by) => leastShiftUp(shiftAcross(rows, by))).reduce(lower)));
}

/** What all claims on the shifts of one start have in common. */
export const subjectOf = (sender: string, rule: string, board: Board) =>
  [sender, rule, leastShiftHash(board)].join(" ");

export const randomSalt = () => hex.encode(randomBytes(16));

const fieldsOf = ({ sender, salt, rule }: ClaimedStart) => [
  `sender ${sender}`,
  `salt ${salt}`,
  `rule ${rule}`,
];

export const claimHash = (start: ClaimedStart) =>
  idOf(lines("lifeledger/2 claim", ...fieldsOf(start), `start ${leastShiftHash(boardOf(start.rows))}`));

/** For `lifeledger verify`. `entryProof` is the `.tlog-proof` of an entry that has the claim. */
export const claimFile = (start: ClaimedStart, entryProof: string) =>
  `${lines("lifeledger/2 claim proof", ...fieldsOf(start), `rows ${start.rows.join(" ")}`)}\n${entryProof}`;
