import { signal } from "@preact/signals";
import { api } from "../ledger/api";
import { boardHash, boardOf } from "../ledger/rows";
import type { Call, EntryRecord, Game, GameEvent, GameId, Populations } from "../ledger/types";
import { LIFE, type Rule } from "../life/rule";
import { parseRule } from "../life/spelling";
import { step } from "../life/step";
import { dim, listen, retries } from "../state/connection";
import { throttled } from "../state/timing";
import { stepsChecked } from "../state/verifier";
import { messageOf } from "../text";
import { cellOf, checkStep, frameOf, reportBrokenRule, type Frame } from "./frame";

const FEED_ENTRIES = 12;
const GRAPH_POINTS = 256;

export interface GameState {
  /** Its counts are kept up to date. For its board and generation, see `head`. */
  info: Game;
  rule: Rule;
  head: Frame;
  graph: Populations;
  feed: EntryRecord[];
}

/** A game kept current by replaying its moves here, so that each step that is shown has been checked. */
export class LiveGame {
  readonly state = signal<GameState | undefined>(undefined);
  readonly error = signal<string | undefined>(undefined);

  /** While a snapshot loads, the entries that it may or may not include. */
  #backlog: EntryRecord[] | undefined;
  readonly #knownPlayers = new Set<string>();

  constructor(readonly id: GameId) {}

  /** Follows the log until the returned function is called. */
  follow(): () => void {
    const stopListening = listen({ entry: (record) => this.#receive(record), gap: this.#reload });
    const stopRetrying = retries.subscribe(this.#reload);
    return () => {
      stopListening();
      stopRetrying();
    };
  }

  readonly #reload = throttled(500, async () => {
    const backlog: EntryRecord[] = (this.#backlog = []);
    try {
      this.state.value = await loadGame(this.id);
      this.error.value = undefined;
    } catch (error) {
      this.error.value = messageOf(error);
    }
    this.#backlog = undefined;
    for (const record of backlog) this.#receive(record);
  });

  /** Only the node knows whether a sender has played this game before. */
  readonly #recountPlayers = throttled(2000, async () => {
    const game = await api.game(this.id).catch(() => undefined);
    const state = this.state.value;
    if (game && state) this.state.value = { ...state, info: { ...state.info, players: game.players } };
  });

  #receive(record: EntryRecord): void {
    if (!record.events.some(({ game }) => game === this.id)) return;
    if (this.#backlog) {
      this.#backlog.push(record);
      return;
    }

    const next = this.state.value && replay(this.state.value, record);
    if (!next) {
      this.#reload();
      return;
    }
    this.state.value = next;
    if (!this.#knownPlayers.has(record.transaction.sender)) this.#recountPlayers();
    this.#knownPlayers.add(record.transaction.sender);
  }
}

async function loadGame(id: GameId): Promise<GameState> {
  const info = await api.game(id);
  const [generations, graph, feed] = await Promise.all([
    api.generations(id, Math.max(info.first_generation, info.generation - 1), info.generation),
    api.populations(id, info.generation, GRAPH_POINTS),
    api.entries({ game: id, limit: FEED_ENTRIES }),
  ]);
  const [newest, before] = generations.reverse();
  if (newest?.generation !== info.generation) throw new Error("The node left out the newest generation.");

  // Cells may have been revived between the requests. The game's own board says which came first.
  const board = boardOf(info.rows, dim.value);
  const revived = newest.revived.filter(({ row, col }) => board.alive(col, row));
  const head = frameOf(id, { ...newest, rows: info.rows, board_hash: info.board_hash, revived }, dim.value);
  // The protocol fixes the rule of the two games that the genesis makes, whatever the node says.
  const rule = id === "infinite" || id === 0 ? LIFE : parseRule(info.rule);
  if (before) {
    head.previous = frameOf(id, before, dim.value).board;
    checkStep(id, rule, head.previous, head);
  }
  return { info, rule, head, graph, feed: feed.items };
}

/** The state after an entry, or nothing if the entry does not follow from it. */
function replay(before: GameState, record: EntryRecord): GameState | undefined {
  const causes = record.transaction.calls.filter(({ call }) =>
    ["evolve", "give_life", "spawn"].includes(call),
  );
  let state = before;
  for (const [position, event] of record.events.entries()) {
    const cause = causes[position];
    if (event.game !== state.info.game || isIncluded(state.head, event, cause)) continue;
    if (event.generation !== state.head.generation + Number(event.event === "evolved")) return undefined;

    const next = cause && applyCall(state, cause, record);
    if (!next || boardHash(next.head.board) !== event.board_hash) {
      reportBrokenRule(event.game, event.generation, record);
      return undefined;
    }
    stepsChecked.value++;
    state = { ...next, graph: plot(next.graph, next.head) };
  }
  const isNews = record.index > (state.feed[0]?.index ?? 0);
  return isNews ? { ...state, feed: [record, ...state.feed].slice(0, FEED_ENTRIES) } : state;
}

function isIncluded(head: Frame, event: GameEvent, cause: Call | undefined): boolean {
  if (event.generation !== head.generation) return event.generation < head.generation;
  return cause?.call !== "give_life" || head.revived.some(({ token }) => token === cause.token);
}

function applyCall(state: GameState, call: Call, record: EntryRecord): GameState | undefined {
  const { head, info } = state;
  const [by, entry] = [record.transaction.sender, record.index];

  if (call.call === "evolve") {
    const board = step(head.board, state.rule);
    const diedOut = board.population() === 0 && head.board.population() > 0;
    return {
      ...state,
      info: { ...info, extinctions: info.extinctions + Number(diedOut) },
      head: {
        generation: head.generation + 1,
        board,
        previous: head.board,
        revived: [],
        evolvedBy: by,
        entry,
      },
    };
  }
  if (call.call === "give_life" && !head.board.alive(call.col, call.row)) {
    const revival = { ...call, generation: head.generation, by, entry };
    return {
      ...state,
      info: { ...info, lives_given: info.lives_given + 1 },
      head: { ...head, board: head.board.with([cellOf(call)]), revived: [...head.revived, revival] },
    };
  }
  return undefined;
}

/** Adds a generation that falls on the graph's grid, and halves the grid when it grows too fine. */
function plot(graph: Populations, { generation, board }: Frame): Populations {
  const at = (generation - graph.from) / graph.step;
  if (!Number.isInteger(at)) return graph;
  const populations = [...graph.populations.slice(0, at), board.population()];
  if (populations.length <= 2 * GRAPH_POINTS) return { ...graph, populations };
  return { from: graph.from, step: graph.step * 2, populations: populations.filter((_, i) => i % 2 === 0) };
}
