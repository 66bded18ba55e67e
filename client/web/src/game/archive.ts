import { api } from "../ledger/api";
import type { Generation } from "../ledger/types";
import { dim } from "../state/connection";
import { number } from "../text";
import { checkStep, frameOf, type Frame } from "./frame";
import type { GameState } from "./live-game";

const CACHED_CHUNKS = 32;

interface Chunk {
  last: number;
  generations: Promise<Generation[]>;
}

/** A game's past, fetched a chunk at a time, so that the cost of a look does not grow with its age. */
export class Archive {
  readonly #chunks = new Map<number, Chunk>();
  readonly #chunkLength = dim.peek() <= 64 ? 64 : 8;

  /** Requires a generation before the newest, which alone can still change. */
  async frame(game: GameState, generation: number): Promise<Frame> {
    const { game: id, first_generation } = game.info;
    const frame = frameOf(id, await this.#generation(game, generation), dim.peek());
    if (generation > first_generation) {
      frame.previous = frameOf(id, await this.#generation(game, generation - 1), dim.peek()).board;
      checkStep(id, game.rule, frame.previous, frame);
    }
    return frame;
  }

  async #generation({ info, head }: GameState, wanted: number): Promise<Generation> {
    const start = wanted - (wanted % this.#chunkLength);
    let chunk = this.#chunks.get(start);
    if (!chunk || chunk.last < wanted) {
      const last = Math.min(start + this.#chunkLength, head.generation) - 1;
      chunk = { last, generations: api.generations(info.game, Math.max(start, info.first_generation), last) };
      chunk.generations.catch(() => this.#chunks.delete(start));
    }

    // A map keeps its order, so this leaves the least recently used chunk first.
    this.#chunks.delete(start);
    this.#chunks.set(start, chunk);
    const [oldest = start] = this.#chunks.keys();
    if (this.#chunks.size > CACHED_CHUNKS) this.#chunks.delete(oldest);

    const found = (await chunk.generations).find(({ generation }) => generation === wanted);
    if (!found) throw new Error(`The node left out generation ${number(wanted)}.`);
    return found;
  }
}
