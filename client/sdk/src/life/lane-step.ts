// Steps 32 square boards at once. A cell is one word, and each bit of that word belongs to another board.
//
// The cells are in reading order, inside a border that repeats the opposite edges, so one loop covers all rows.
// `stride` is the length of a row with its border.
import { isNeighbour, LIFE, ruleText, type Rule } from "./rule.js";

export type LaneStep = (cells: Int32Array, stride: number) => void;

/** The step needs a filled border, and leaves one. Requires `suitsLedger(rule)`. */
export function laneStepOf(rule: Rule): LaneStep {
  const sweep = ruleText(rule) === ruleText(LIFE) ? sweepLife : sweepUnder(rule);
  return (cells, stride) => {
    // A sweep writes each cell over its north-east neighbour, which it has read for the last time.
    sweep(cells, stride);
    cells.copyWithin(stride - 1, 0);
    fillBorder(cells, stride);
  };
}

/** Copies each edge into the border on the other side, which makes the boards tori. */
export function fillBorder(cells: Int32Array, stride: number): void {
  const lastRow = cells.length - stride;
  for (let row = stride; row < lastRow; row += stride) {
    cells[row] = cells[row + stride - 2] ?? 0;
    cells[row + stride - 1] = cells[row + 1] ?? 0;
  }
  cells.copyWithin(0, lastRow - stride, lastRow);
  cells.copyWithin(lastRow, stride, 2 * stride);
}

/** Each column of three cells is summed once, into ones and twos, and serves three neighbourhoods in turn. */
function sweepLife(cells: Int32Array, stride: number): void {
  let westOnes = 0;
  let westTwos = 0;
  // These count only the cells above and below.
  let ones = 0;
  let twos = 0;
  let alive = 0;
  for (let at = 0, end = cells.length - 2 * stride; at < end; at++) {
    const ne = cells[at] ?? 0;
    const e = cells[at + stride] ?? 0;
    const se = cells[at + 2 * stride] ?? 0;
    const eastOnes = ne ^ se ^ e;
    const eastTwos = (ne & se) | ((ne ^ se) & e);
    const carry = (westOnes & eastOnes) | ((westOnes ^ eastOnes) & ones);
    // A cell lives if its neighbours make exactly one pair, and either one is left over or it is alive.
    const onePair = (westTwos ^ eastTwos ^ carry ^ twos) & ((westTwos | eastTwos) ^ (carry | twos));
    cells[at] = onePair & ((westOnes ^ eastOnes ^ ones) | alive);
    westOnes = ones ^ alive;
    westTwos = twos | (ones & alive);
    ones = ne ^ se;
    twos = ne & se;
    alive = e;
  }
}

const majority = (a: number, b: number, c: number) => (a & b) | ((a ^ b) & c);

const choose = (condition: number, yes: number, no: number) => no ^ (condition & (yes ^ no));

/** The bits of the neighbour count choose the result from the rule's table. */
function sweepUnder({ birth, survival, neighbours }: Rule): LaneStep {
  // The smaller neighbourhoods lack one diagonal, or both.
  const falling = isNeighbour(neighbours, 1, 1) ? -1 : 0;
  const rising = isNeighbour(neighbours, 1, -1) ? -1 : 0;
  const lives = (count: number, alive: number) =>
    choose(alive, -((survival >> count) & 1), -((birth >> count) & 1));

  return (cells, stride) => {
    let nw = 0;
    let n = 0;
    let w = 0;
    let alive = 0;
    let sw = 0;
    let s = 0;
    for (let at = 0, end = cells.length - 2 * stride; at < end; at++) {
      const ne = cells[at] ?? 0;
      const e = cells[at + stride] ?? 0;
      const se = cells[at + 2 * stride] ?? 0;

      const topOnes = (nw & falling) ^ n ^ (ne & rising);
      const topTwos = majority(nw & falling, n, ne & rising);
      const bottomOnes = (sw & rising) ^ s ^ (se & falling);
      const bottomTwos = majority(sw & rising, s, se & falling);
      const carry = majority(topOnes, w ^ e, bottomOnes);
      const rowTwos = topTwos ^ (w & e) ^ bottomTwos;
      const rowFours = majority(topTwos, w & e, bottomTwos);
      const ones = topOnes ^ w ^ e ^ bottomOnes;
      const twos = rowTwos ^ carry;
      const fours = rowFours ^ (rowTwos & carry);
      const eights = rowFours & rowTwos & carry;

      const from0 = choose(ones, lives(1, alive), lives(0, alive));
      const from2 = choose(ones, lives(3, alive), lives(2, alive));
      const from4 = choose(ones, lives(5, alive), lives(4, alive));
      const from6 = choose(ones, lives(7, alive), lives(6, alive));
      const below8 = choose(fours, choose(twos, from6, from4), choose(twos, from2, from0));
      cells[at] = choose(eights, lives(8, alive), below8);
      nw = n;
      n = ne;
      w = alive;
      alive = e;
      sw = s;
      s = se;
    }
  };
}
