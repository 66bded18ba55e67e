// Runs 32 starts at once until each repeats. A lane takes the next start as soon as its own has ended.
import type { Board } from "./board.js";
import { fillBorder, laneStepOf, type LaneStep } from "./lane-step.js";
import type { Rule } from "./rule.js";

const LANES = 32;
/** Comparing boards costs half as much as a step, so it is done only after this many. */
const ROUND_STEPS = 8;
/** Snapshots are renewed only after every so many rounds, so that one pass copies several. */
const SNAPSHOT_ROUNDS = 16;

export interface Outcome {
  start: Board;
  /** A generation within the final cycle, and so at least the lifespan. Missing if the start was given up. */
  settledBy?: number;
  /** If the start ran long enough to get one. Starts with the same fingerprint have the same future from there. */
  fingerprint?: number;
}

interface Lane {
  start: Board;
  generation: number;
  snapshotGeneration: number;
  fingerprint?: number;
}

/**
 * Most starts end with a short period, which shows as a board that a round has not changed. Any other period
 * shows when a board returns to its snapshot, as in Brent's algorithm.
 */
export class Lanes {
  readonly #stride: number;
  readonly #step: LaneStep;
  readonly #cells: Int32Array;
  readonly #beforeRound: Int32Array;
  readonly #snapshot: Int32Array;
  readonly #lanes: Lane[];
  #rounds = 0;

  /** Requires `suitsLedger(rule)`, and starts of `side` by `side` cells. */
  constructor(
    side: number,
    rule: Rule,
    readonly nextStart: () => Board,
  ) {
    const words = () => new Int32Array((side + 2) ** 2);
    this.#stride = side + 2;
    this.#step = laneStepOf(rule);
    [this.#cells, this.#beforeRound, this.#snapshot] = [words(), words(), words()];
    this.#lanes = Array.from({ length: LANES }, (_, index) => this.#begin(index));
  }

  /**
   * Makes a few steps, and returns the starts that ended. It gives up those that reach generation `patience`, and
   * takes each one's fingerprint at generation `fingerprintBy` or just before.
   */
  runRound(patience: number, fingerprintBy = 0): Outcome[] {
    const cells = this.#cells;
    fillBorder(cells, this.#stride);
    this.#beforeRound.set(cells);
    for (let steps = 0; steps < ROUND_STEPS; steps++) this.#step(cells, this.#stride);

    const [unchanged, returned] = [equalLanes(cells, this.#beforeRound), equalLanes(cells, this.#snapshot)];
    const outcomes: Outcome[] = [];
    const renewsSnapshots = ++this.#rounds % SNAPSHOT_ROUNDS === 0;
    let snapshotsDue = 0;
    this.#lanes.forEach((lane, index) => {
      const { start, snapshotGeneration } = lane;
      const generation = (lane.generation += ROUND_STEPS);
      const bit = 1 << index;
      if (generation <= fingerprintBy && fingerprintBy < generation + ROUND_STEPS)
        lane.fingerprint = hashLane(cells, index, generation);
      let settledBy: number | undefined;
      if (unchanged & bit) settledBy = generation - ROUND_STEPS;
      // Until its first snapshot, a lane still has one of an earlier start.
      else if (returned & bit && snapshotGeneration > 0) settledBy = snapshotGeneration;

      if (settledBy !== undefined || generation >= patience) {
        outcomes.push({ start, settledBy, fingerprint: lane.fingerprint });
        this.#lanes[index] = this.#begin(index);
      } else if (renewsSnapshots && generation >= 1.25 * snapshotGeneration) {
        // Snapshots are kept for longer and longer, so in time one outlasts any period.
        lane.snapshotGeneration = generation;
        snapshotsDue |= bit;
      }
    });
    if (snapshotsDue) copyLanes(cells, this.#snapshot, snapshotsDue);
    return outcomes;
  }

  #begin(index: number): Lane {
    const start = this.nextStart();
    const [cells, { words, width, height }] = [this.#cells, start];
    for (let y = 0; y < height; y++) {
      for (let x = 0, at = (y + 1) * this.#stride + 1; x < width; x++, at++) {
        const alive = ((words[y * start.stride + (x >> 5)] ?? 0) >>> x) & 1;
        cells[at] = ((cells[at] ?? 0) & ~(1 << index)) | (alive << index);
      }
    }
    return { start, generation: 0, snapshotGeneration: 0 };
  }
}

function equalLanes(one: Int32Array, other: Int32Array): number {
  let differing = 0;
  for (let at = 0; at < one.length && differing !== -1; at++) differing |= (one[at] ?? 0) ^ (other[at] ?? 0);
  return ~differing;
}

/** FNV-1a, of the generation and the places of the live cells. */
function hashLane(cells: Int32Array, index: number, generation: number): number {
  const mix = (hash: number, value: number) => Math.imul(hash ^ value, 0x01000193);
  let hash = mix(0x811c9dc5, generation);
  for (let at = 0; at < cells.length; at++) if ((cells[at] ?? 0) & (1 << index)) hash = mix(hash, at);
  return hash;
}

function copyLanes(from: Int32Array, to: Int32Array, lanes: number): void {
  for (let at = 0; at < to.length; at++) to[at] = ((to[at] ?? 0) & ~lanes) | ((from[at] ?? 0) & lanes);
}
