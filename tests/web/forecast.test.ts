import assert from "node:assert/strict";
import { test } from "node:test";
import { boardOf } from "@sdk/ledger/rows";
import { Board, type Cell } from "@sdk/life/board";
import { LIFE } from "@sdk/life/rule";
import { advance } from "@sdk/life/step";
import { fateOf, futureOf, lifespanOf } from "../../client/web/src/forecast/future";
import { outcomeOf } from "../../client/web/src/forecast/outcome";
import { suggest } from "../../client/web/src/forecast/suggest";
import { clearPlace, fromTheMiddle, placed, SHAPES, turned } from "../../client/web/src/game/shapes";

const EMPTY = new Board(32, 32);
const MIDDLE = { x: 16, y: 16 };
const ACORN = boardOf(Array.from({ length: 32 }, (_, row) => [32, 8, 103][row - 12] ?? 0));
const SETTLED = advance(ACORN, LIFE, 70);

const cells = (...pairs: [x: number, y: number][]) => pairs.map(([x, y]) => ({ x, y }));
const lifespanWith = (board: Board, added: Cell[]) => lifespanOf(fateOf(board.with(added)));

test("on an empty board the suggestion is an R-pentomino", () => {
  const suggested = suggest(EMPTY);
  assert.equal(suggested.length, 5);
  assert.equal(
    lifespanWith(EMPTY, suggested),
    lifespanWith(EMPTY, placed(SHAPES["R-pentomino"], MIDDLE, EMPTY)),
  );
});

test("if one cell is enough, the suggestion is the best of all cells", () => {
  const suggested = suggest(ACORN);
  const best = Math.max(...fromTheMiddle(ACORN).map((cell) => lifespanWith(ACORN, [cell])));
  assert.deepEqual([suggested.length, lifespanWith(ACORN, suggested)], [1, best]);
});

test("if no one cell helps, the suggestion builds on the cells that are alive", () => {
  assert.ok(fromTheMiddle(SETTLED).every((cell) => lifespanWith(SETTLED, [cell]) < 50));
  const suggested = suggest(SETTLED);
  assert.equal(SETTLED.with(suggested).population(), SETTLED.population() + 2);
  assert.equal(suggested.length, 2);
  assert.ok(lifespanWith(SETTLED, suggested) >= 50);
});

test("the outcome says what the cells change", () => {
  const block = EMPTY.with(cells([1, 1], [1, 2], [2, 1], [2, 2]));
  const cases: [Board, Cell[], string, string][] = [
    [EMPTY, cells([5, 5]), "Dies out after 1 generation, and changes nothing.", "wasted"],
    [ACORN, cells([5, 5]), "Dies out after 1 generation, and changes nothing.", "wasted"],
    [EMPTY, [...block.cells()], "Lives on, but never changes.", "harmless"],
    [EMPTY, placed(SHAPES.Glider, MIDDLE, EMPTY), "Lives on, and repeats itself for ever.", "harmless"],
    [block, cells([3, 1]), "The whole board dies out after 4 generations.", "wasted"],
    [EMPTY, [...ACORN.cells()], "Wakes the board for 70 generations.", "worthwhile"],
    [
      ACORN,
      suggest(ACORN),
      `Keeps the board changing ${(lifespanWith(ACORN, suggest(ACORN)) - 70).toLocaleString("en-US")} generations longer.`,
      "worthwhile",
    ],
  ];
  for (const [board, added, words, worth] of cases)
    assert.deepEqual(outcomeOf(futureOf(board), futureOf(board.with(added))), { words, worth });
});

test("a shape keeps all its cells at an edge, when turned, and on the smallest board", () => {
  const smallest = new Board(8, 8);
  for (const shape of Object.values(SHAPES)) {
    for (const each of [shape, turned(shape)])
      assert.equal(smallest.with(placed(each, { x: 0, y: 7 }, smallest)).population(), shape.length);
  }
  const crowded = EMPTY.with(placed(SHAPES.Blinker, MIDDLE, EMPTY));
  const glider = placed(SHAPES.Glider, clearPlace(crowded, SHAPES.Glider), crowded);
  assert.equal(advance(crowded.with(glider), LIFE, 1).population(), 8);
});

test("a suggestion that ends with an empty board is not called useless", () => {
  const small = new Board(12, 12);
  assert.deepEqual(outcomeOf(futureOf(small), futureOf(small.with(suggest(small)))), {
    words: "Wakes the board for 95 generations, and then it dies out.",
    worth: "worthwhile",
  });
});
