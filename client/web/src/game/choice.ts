// The cells that the player has chosen to revive. The choice is kept when the board changes, and all tabs share it.

import { computed, signal } from "@preact/signals";
import { MAX_CALLS } from "@sdk/ledger/transaction";
import { contains, sameCell, type Board, type Cell } from "@sdk/life/board";
import { findSuggestion } from "../forecast/workers";
import { onMade, pendingMove } from "../state/moves";
import { stored } from "../state/storage";
import { notify } from "../state/toasts";
import { cellOf, type Frame } from "./frame";
import { clearPlace, placed, turned, type Shape } from "./shapes";

/** One call of the transaction is its `expect`. */
export const MAX_CELLS = MAX_CALLS - 1;

const storedChoice = stored("choice");
export const choice = computed(() => JSON.parse(storedChoice.text.value ?? "[]") as Cell[]);

/** The choice is locked while its move is pending, so that what is signed is what the board shows. */
export const isChoiceLocked = computed(() => pendingMove("give_life") !== undefined);

interface Source {
  held?: { shape: Shape; at: Cell };
  /** The generation that it was suggested for. */
  suggestedIn?: number;
}

const storedSource = stored("choice-source");
/** Where the choice came from. It names its cells, so it never describes another choice. */
export const source = computed((): Source => {
  const saved = JSON.parse(storedSource.text.value ?? "{}") as Source & { cells?: string };
  return saved.cells === storedChoice.text.value ? saved : {};
});

function store(chosen: Cell[], from?: Source): void {
  const cells = JSON.stringify(chosen);
  storedSource.set(from && JSON.stringify({ ...from, cells }));
  storedChoice.set(cells);
}

function choose(cells: Cell[], from?: Source): void {
  if (isChoiceLocked.value) notify("Your last choice is still pending. Choose again once it is decided.");
  else store(cells, from);
}

export const clearChoice = () => choose([]);

onMade((calls) => {
  const isPaidFor = (cell: Cell) =>
    calls.some((call) => call.call === "give_life" && sameCell(cell, cellOf(call)));
  if (choice.peek().some(isPaidFor)) store([]);
});

export const revivable = (board: Board, chosen = choice.value) =>
  chosen.filter((cell) => contains(board.rect, cell) && !board.alive(cell.x, cell.y));

export function holdShape(board: Board, shape: Shape, at = clearPlace(board, shape)): void {
  choose(placed(shape, at, board), { held: { shape, at } });
}

export function turnShape(board: Board): void {
  const { held } = source.value;
  if (held) holdShape(board, turned(held.shape), held.at);
}

/** Moves the held shape to the cell. Without one, it adds the cell to the choice or takes it out. */
export function pickCell(board: Board, cell: Cell): void {
  const { held } = source.value;
  const others = choice.value.filter((other) => !sameCell(other, cell));
  if (held) holdShape(board, held.shape, cell);
  else if (others.length < choice.value.length) choose(others);
  else if (board.alive(cell.x, cell.y)) notify("That cell is alive. Choose an empty one.");
  else if (others.length >= MAX_CELLS) notify(`One move gives life to at most ${MAX_CELLS} cells.`, "error");
  else choose([...others, cell]);
}

export const isSuggesting = signal(false);

export async function chooseSuggestion({ board, generation }: Frame): Promise<void> {
  if (isSuggesting.value) return;
  const before = choice.value;
  isSuggesting.value = true;
  const cells = await findSuggestion(board).finally(() => (isSuggesting.value = false));
  if (choice.value !== before) return; // The player has chosen something else meanwhile.
  if (cells.length > 0) choose(cells, { suggestedIn: generation });
  else notify("Suggest found nothing that keeps this board changing for longer. Keep your tokens for now.");
}
