import type { Board } from "@sdk/life/board";
import { LIFE } from "@sdk/life/rule";
import { advance, step } from "@sdk/life/step";

const KEEP_EVERY = 32;

const checksumOf = ({ words }: Board) =>
  words.reduce((sum, word) => Math.imul(((sum << 13) | (sum >>> 19)) ^ word, 0x9e3779b1), 1);

/**
 * Infinite from some generation on, if nobody gives life. Unlike `findFate`, it takes one step at a time, and keeps
 * enough boards to give any generation again in a few steps, however far ahead that is.
 */
export class Run {
  /** Set once a board has repeated. `from` is the first generation of the cycle. */
  cycle?: { from: number; period: number };
  #last: Board;
  readonly #kept: Board[] = [];
  readonly #populations: number[] = [];
  readonly #generationsByChecksum = new Map<number, number[]>();

  constructor(
    readonly first: number,
    board: Board,
  ) {
    this.#last = board;
    this.#add(board);
  }

  /** The last generation that is known. */
  get knownTo(): number {
    return this.cycle ? Infinity : this.first + this.#populations.length - 1;
  }

  extend(): void {
    if (!this.cycle) this.#add((this.#last = step(this.#last, LIFE)));
  }

  /** These two require a generation from `first` to `knownTo`. */
  boardAt(generation: number): Board {
    const steps = this.#stepsTo(generation);
    return advance(this.#kept[Math.floor(steps / KEEP_EVERY)] ?? this.#last, LIFE, steps % KEEP_EVERY);
  }

  populationAt(generation: number): number {
    return this.#populations[this.#stepsTo(generation)] ?? 0;
  }

  #stepsTo(generation: number): number {
    const { from = Infinity, period = 1 } = this.cycle ?? {};
    return (generation > from ? from + ((generation - from) % period) : generation) - this.first;
  }

  #add(board: Board): void {
    const [steps, checksum] = [this.#populations.length, checksumOf(board)];
    const alike = this.#generationsByChecksum.get(checksum) ?? [];
    const from = alike.find((generation) => this.boardAt(generation).equals(board));
    if (from !== undefined) {
      this.cycle = { from, period: this.first + steps - from };
      this.#generationsByChecksum.clear();
      return;
    }
    this.#generationsByChecksum.set(checksum, [...alike, this.first + steps]);
    this.#populations.push(board.population());
    if (steps % KEEP_EVERY === 0) this.#kept.push(board);
  }
}
