import assert from "node:assert/strict";
import { test } from "node:test";
import { flipAcross, resize, rotateClockwise } from "@sdk/life/edit";
import { LIFE } from "@sdk/life/rule";
import { advance } from "@sdk/life/step";
import { Editor } from "../../client/web/src/lab/editor";
import { clear, paintStroke, selectStroke, transform } from "../../client/web/src/lab/tools";
import { drawingOf, drawn } from "./support/vectors";

const editing = (...rows: string[]) => new Editor({ board: drawn(...rows), rule: LIFE });

test("a quick stroke leaves no gaps, and is undone and redone whole", () => {
  const editor = editing("....", "....");
  paintStroke(editor, { x: 0, y: 1 }, true)({ x: 3, y: 1 });
  assert.deepEqual(drawingOf(editor.board), ["....", "OOOO"]);
  editor.undo();
  assert.equal(editor.board.population(), 0);
  editor.redo();
  assert.deepEqual(drawingOf(editor.board), ["....", "OOOO"]);
});

test("a selection moves over other cells without harming them, and stops at the edge", () => {
  const editor = editing("O..O..", "......");
  selectStroke(editor, { x: 0, y: 0 })({ x: 1, y: 0 });
  selectStroke(editor, { x: 0, y: 0 })({ x: 2, y: 0 });
  assert.deepEqual(drawingOf(editor.board), ["..OO..", "......"]);
  selectStroke(editor, { x: 2, y: 0 })({ x: 5, y: 1 });
  assert.deepEqual(drawingOf(editor.board), ["...O..", "....O."]);
  clear(editor);
  assert.deepEqual(drawingOf(editor.board), ["...O..", "......"]);
});

test("rotating and flipping take the selection, or else the board", () => {
  const editor = editing("OO.", "...");
  transform(editor, rotateClockwise);
  assert.deepEqual(drawingOf(editor.board), [".O", ".O", ".."]);
  selectStroke(editor, { x: 0, y: 0 })({ x: 1, y: 0 });
  transform(editor, flipAcross);
  assert.deepEqual(drawingOf(editor.board), ["O.", ".O", ".."]);
});

test("stepping back retraces a run longer than the trail", () => {
  const start = resize(drawn(".O.", "..O", "OOO"), { width: 37, height: 11 });
  const editor = new Editor({ board: start, rule: LIFE });
  for (let i = 0; i < 700; i++) editor.stepForward();
  for (let generation = 699; generation >= 0; generation--) {
    editor.stepBack();
    assert.equal(editor.now.value.generation, generation);
    if (generation % 41 === 0) assert.ok(editor.board.equals(advance(start, LIFE, generation)));
  }
});

test("resizing never clips", () => {
  assert.throws(() => resize(drawn("O...O"), { width: 4, height: 4 }), /5x1.*4x4/);
});
