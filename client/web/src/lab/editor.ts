import { batch, computed, signal } from "@preact/signals";
import type { Board, Rect } from "@sdk/life/board";
import type { Rule } from "@sdk/life/rule";
import { advance, step } from "@sdk/life/step";
import type { Draft } from "./link";

const MEMORY_BYTES = 128 << 20;
const MAX_KEPT = 500;
/** Stepping gets this much of each frame, and the rest is left for drawing and input. */
const STEP_BUDGET_MS = 10;

interface Moment {
  board: Board;
  generation: number;
}

export interface Version extends Draft {
  /** Versions that differ only by small edits share a series. */
  readonly series: symbol;
}

/** The draft, and how far it has been run. An edit makes the displayed board the new start. */
interface Work {
  draft: Version;
  now: Moment;
}

const workOf = (draft: Version): Work => ({ draft, now: { board: draft.board, generation: 0 } });

const firstVersion = ({ board, rule }: Draft): Version => ({ board, rule, series: Symbol() });

const capacityFor = (board: Board) =>
  Math.max(2, Math.min(MAX_KEPT, Math.floor(MEMORY_BYTES / board.words.byteLength)));

export class Editor {
  readonly #work;
  readonly #undone = signal<Work[]>([]);
  readonly #done = signal<Work[]>([]);
  /** Some earlier boards of this run, oldest first. A step back is computed from the nearest one. */
  #trail: Moment[] = [];
  #frameRequest = 0;

  readonly draft;
  readonly now;
  readonly selection = signal<Rect | undefined>(undefined);
  readonly running = signal(false);
  /** In generations a second. */
  readonly speed = signal(15);
  readonly canUndo = computed(() => this.#done.value.length > 0);
  readonly canRedo = computed(() => this.#undone.value.length > 0);

  constructor(draft: Draft) {
    this.#work = signal(workOf(firstVersion(draft)));
    this.draft = computed(() => this.#work.value.draft);
    this.now = computed(() => this.#work.value.now);
  }

  get board(): Board {
    return this.now.value.board;
  }

  get rule(): Rule {
    return this.draft.value.rule;
  }

  /** The previous generation, if it is still in memory. */
  get previous(): Board | undefined {
    const last = this.#trail.at(-1);
    return last?.generation === this.now.value.generation - 1 ? last.board : undefined;
  }

  /** Makes a change that can be undone. */
  edit(change: Partial<Version>, selection?: Rect): void {
    batch(() => {
      this.#done.value = [...this.#done.value, this.#work.value].slice(-capacityFor(this.board));
      this.#undone.value = [];
      this.amend(change, selection);
    });
  }

  /** An edit that replaces the drawing, and so starts another draft. */
  replace(change: Partial<Draft>, selection?: Rect): void {
    this.edit({ ...change, series: Symbol() }, selection);
  }

  /** Extends the last edit, so that a whole stroke is undone at once. */
  amend(change: Partial<Version>, selection?: Rect): void {
    const { draft, now } = this.#work.value;
    const board = change.board ?? now.board;
    const leavesStart = now.generation > 0 && board !== draft.board;
    const series = leavesStart ? Symbol() : draft.series;
    this.#restore(workOf({ board, rule: draft.rule, series, ...change }), selection);
  }

  /** Loads a draft from an earlier visit, without an undo step. */
  resume(draft: Draft): void {
    this.#restore(workOf(firstVersion(draft)));
  }

  /** Returns a function that undoes everything from now on, and leaves nothing to redo. */
  bookmark(): () => void {
    const [work, selection] = [this.#work.value, this.selection.value];
    const [done, undone] = [this.#done.value, this.#undone.value];
    return () => {
      [this.#done.value, this.#undone.value] = [done, undone];
      this.#restore(work, selection);
    };
  }

  undo(): void {
    this.#travel(this.#done, this.#undone);
  }

  redo(): void {
    this.#travel(this.#undone, this.#done);
  }

  reset(): void {
    this.#restore(workOf(this.draft.value));
  }

  stepForward(): void {
    this.pause();
    this.#advance(1, Infinity);
  }

  stepBack(): void {
    this.pause();
    const generation = this.now.value.generation - 1;
    if (generation < 0) return;
    this.#trail = this.#trail.filter((moment) => moment.generation <= generation);
    const from = this.#trail.at(-1) ?? workOf(this.draft.value).now;
    if (from.generation === generation) this.#trail.pop();
    const board = advance(from.board, this.rule, generation - from.generation);
    this.#work.value = { draft: this.draft.value, now: { board, generation } };
  }

  toggleRunning(): void {
    if (this.running.value) {
      this.pause();
      return;
    }
    this.running.value = true;
    let [owed, last] = [1, performance.now()];
    const frame = () => {
      const time = performance.now();
      owed += (Math.min(time - last, 250) / 1000) * this.speed.value;
      last = time;
      if (owed >= 1) this.#advance(Math.floor(owed), time + STEP_BUDGET_MS);
      owed %= 1;
      this.#frameRequest = requestAnimationFrame(frame);
    };
    frame();
  }

  pause(): void {
    if (this.running.value) cancelAnimationFrame(this.#frameRequest);
    this.running.value = false;
  }

  #advance(steps: number, deadline: number): void {
    const start = this.now.value;
    let { board, generation } = start;
    do board = step(board, this.rule);
    while (++generation < start.generation + steps && performance.now() < deadline);

    // Dropping every other board keeps many recent ones, and a few all the way back to the start.
    if (this.#trail.length >= capacityFor(board)) this.#trail = this.#trail.filter((_, at) => at % 2 === 1);
    this.#trail.push(start);
    this.#work.value = { draft: this.draft.value, now: { board, generation } };
  }

  #travel(from: { value: Work[] }, to: { value: Work[] }): void {
    const work = from.value.at(-1);
    if (!work) return;
    from.value = from.value.slice(0, -1);
    to.value = [...to.value, this.#work.value];
    this.#restore(work);
  }

  #restore(work: Work, selection?: Rect): void {
    this.pause();
    this.#trail = [];
    batch(() => {
      this.#work.value = work;
      this.selection.value = selection;
    });
  }
}
