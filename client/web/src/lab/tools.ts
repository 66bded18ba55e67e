// What each tool does to the editor. Those that need an area take the selection, or else the whole board.

import { Board, boundsOf, clamp, contains, sameCell, type Cell, type Rect } from "@sdk/life/board";
import { centre, crop, fill, line, requireFit, stamp } from "@sdk/life/edit";
import { randomShare } from "@sdk/life/random";
import type { Stroke } from "../board/BoardView";
import type { Editor } from "./editor";

const areaOf = (editor: Editor) => editor.selection.value ?? editor.board.rect;

/** The nearest place to `corner` at which a piece is wholly on the board. */
const within = (board: Board, { width, height }: Board, corner: Cell): Rect => ({
  x: clamp(corner.x, 0, board.width - width),
  y: clamp(corner.y, 0, board.height - height),
  width,
  height,
});

/** The board under each selected piece, so that moving the piece uncovers those cells again. */
const underneath = new WeakMap<Board, { rest: Board; piece: Board; area: Rect }>();

function lift(editor: Editor) {
  const [board, area] = [editor.board, areaOf(editor)];
  const floating = underneath.get(board);
  return floating?.area === area
    ? floating
    : { rest: fill(board, area, () => false), piece: crop(board, area), area };
}

function drop(editor: Editor, how: "edit" | "amend", rest: Board, piece: Board, corner: Cell): void {
  requireFit(piece, rest);
  const area = within(rest, piece, corner);
  const board = stamp(rest, piece, area);
  underneath.set(board, { rest, piece, area });
  editor[how]({ board }, area);
}

export function paintStroke(editor: Editor, start: Cell, alive: boolean): Stroke {
  editor.edit({ board: editor.board.with([start], alive) });
  let last = start;
  return (cell) => {
    if (!sameCell(cell, last)) editor.amend({ board: editor.board.with(line(last, cell), alive) });
    last = cell;
  };
}

/** Inside the selection a drag moves it. Elsewhere a drag selects, and a click selects nothing. */
export function selectStroke(editor: Editor, start: Cell): Stroke {
  editor.pause();
  const selection = editor.selection.value;
  if (!selection || !contains(selection, start)) {
    editor.selection.value = undefined;
    return (cell) => (editor.selection.value = sameCell(cell, start) ? undefined : boundsOf([start, cell]));
  }

  const { rest, piece } = lift(editor);
  let last = start;
  return (cell) => {
    if (sameCell(cell, last)) return;
    const corner = { x: selection.x + cell.x - start.x, y: selection.y + cell.y - start.y };
    drop(editor, last === start ? "edit" : "amend", rest, piece, corner);
    last = cell;
  };
}

export function transform(editor: Editor, change: (piece: Board) => Board): void {
  if (!editor.selection.value) {
    editor.edit({ board: change(editor.board) });
    return;
  }
  const { rest, piece, area } = lift(editor);
  const changed = change(piece);
  const offset = centre(changed, area);
  drop(editor, "edit", rest, changed, { x: area.x + offset.x, y: area.y + offset.y });
}

/** Adds a piece in the middle, selected and ready to be moved. */
export function insert(editor: Editor, piece: Board): void {
  drop(editor, "edit", editor.board, piece, centre(piece, editor.board));
}

export function clear(editor: Editor): void {
  editor.replace({
    board: editor.selection.value ? lift(editor).rest : new Board(editor.board.width, editor.board.height),
  });
}

export function randomise(editor: Editor, density: number): void {
  editor.replace(
    { board: fill(editor.board, areaOf(editor), () => randomShare() < density) },
    editor.selection.value,
  );
}
