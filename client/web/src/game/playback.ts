import { batch, computed, signal } from "@preact/signals";
import { clamp } from "../life/board";
import { sleep, throttled } from "../state/timing";
import { messageOf } from "../text";
import { Archive } from "./archive";
import type { Frame } from "./frame";
import type { LiveGame } from "./live-game";

/** Which generation of a game is on the screen. */
export class Playback {
  /** The generation asked for; none while following the newest. */
  readonly position = signal<number | undefined>(undefined);
  readonly playing = signal(false);
  /** In generations a second. */
  readonly speed = signal(10);
  readonly error = signal<string | undefined>(undefined);

  readonly #past = signal<Frame | undefined>(undefined);
  readonly #archive = new Archive();
  #run = 0;

  /** While a generation loads, the one before it stays up. */
  readonly frame = computed(() => {
    const head = this.game.state.value?.head;
    const position = this.position.value;
    return position === undefined || position === head?.generation ? head : (this.#past.value ?? head);
  });

  constructor(readonly game: LiveGame) {}

  /** Going to the newest generation means following it from then on. */
  seek(generation: number): void {
    this.pause();
    const state = this.game.state.value;
    if (!state) return;
    const { info, head } = state;
    const wanted = clamp(generation, info.first_generation, head.generation);
    this.show(wanted === head.generation ? undefined : wanted);
  }

  show(generation: number | undefined): void {
    batch(() => {
      this.#past.value = this.frame.peek();
      this.position.value = generation;
      this.error.value = undefined;
    });
    this.refresh();
  }

  pause(): void {
    this.#run++;
    this.playing.value = false;
  }

  async play(): Promise<void> {
    const run = ++this.#run;
    const first = this.game.state.value?.info.first_generation ?? 0;
    this.playing.value = true;

    for (let next = (this.position.value ?? first - 1) + 1; run === this.#run; next++) {
      if (next >= (this.game.state.value?.head.generation ?? 0)) {
        this.seek(Infinity);
        return;
      }
      this.position.value = next;
      await Promise.all([this.#load(), sleep(1000 / this.speed.value)]);
    }
  }

  /** Throttled, since a drag of the scrubber asks for far more generations than anyone can see. */
  readonly refresh = throttled(40, () => this.#load());

  async #load(): Promise<void> {
    const [state, position] = [this.game.state.peek(), this.position.peek()];
    if (!state || position === undefined) return;
    if (position >= state.head.generation || position < state.info.first_generation) return;
    try {
      this.#past.value = await this.#archive.frame(state, position);
      this.error.value = undefined;
    } catch (error) {
      this.error.value = messageOf(error);
      this.pause();
    }
  }
}
