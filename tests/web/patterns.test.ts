import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { Board } from "@sdk/life/board";
import { fill } from "@sdk/life/edit";
import { findFate } from "@sdk/life/fate";
import { LIFE, ruleText } from "@sdk/life/rule";
import { parseRule } from "@sdk/life/spelling";
import { advance } from "@sdk/life/step";
import { place } from "@sdk/patterns/pattern";
import { writeRle } from "@sdk/patterns/rle";
import { encodeDraft } from "../../client/web/src/lab/link";
import { decodeDraft } from "../../client/web/src/lab/read-link";
import { LAYOUTS, type Layout } from "../../client/web/src/patterns/layout";
import { LIBRARY } from "../../client/web/src/patterns/library";
import { readPattern, textOf } from "../../client/web/src/patterns/read";
import { writeGrid, writePlaintext, writeRows } from "../../client/web/src/patterns/write";
import { drawingOf, labCases, saying } from "./support/vectors";

interface Case {
  name: string;
  as?: Layout;
  skip_lines?: number;
  own_rule?: boolean;
  text?: string;
  hex?: string;
  size?: [number, number];
  error?: string;
  line?: number;
  settled_by?: (Layout | number)[];
  read_as?: string;
  warnings?: string[];
  rule?: string;
  width?: number;
  height?: number;
  cells?: number[][];
}

const cases = ["patterns", "tables", "encodings", "doubts"].flatMap(labCases<Case>);

for (const { name, text, hex = "", as, skip_lines, own_rule, size, ...expected } of cases) {
  const read = async () => {
    const file = text ?? (await textOf(new Blob([new Uint8Array(Buffer.from(hex, "hex"))])));
    const pattern = readPattern(file, { layout: as, skipLines: skip_lines, hasOwnRule: own_rule });
    return { pattern, board: place(pattern, size && { width: size[0], height: size[1] }) };
  };
  test(`reading: ${name}`, async () => {
    const { error, line, settled_by = [] } = expected;
    const remedies = settled_by.map((one) =>
      typeof one === "number" ? `Skip lines to ${one}` : LAYOUTS[one],
    );
    for (const cause of error ? [error, ...remedies] : [])
      await assert.rejects(read, saying(cause, line ? `Line ${line}:` : ""));
    if (error && line === 0) await assert.rejects(read, /^Error: (?!Line)/);
    if (error) return;
    const { pattern, board } = await read();
    assert.equal(ruleText(pattern.rule ?? LIFE), expected.rule ?? "B3/S23");
    assert.deepEqual([board.width, board.height], [expected.width, expected.height]);
    assert.deepEqual(
      [...board.cells()].map(({ x, y }) => [x, y]),
      expected.cells,
    );
    assert.equal(pattern.readAs, expected.read_as);
    assert.deepEqual(pattern.warnings ?? [], expected.warnings ?? []);
  });
}

test("what is written reads back as the same board and rule", () => {
  for (const rule of ["B36/S23", "B2/S34H", "R2,C2,S2-3,B3,NN"].map((text) => parseRule(text))) {
    for (const [side, every] of [
      [8, 3],
      [33, 7],
      [70, 5],
      [9, Infinity],
    ] as const) {
      const empty = new Board(side, side);
      const board = fill(empty, empty.rect, (x, y) => (x * x + 3 * y + 1) % every === 0);
      const texts = [
        writeRle(board, rule),
        writePlaintext(board, rule),
        writeGrid(board),
        writeGrid(board, ","),
        writeRows(board),
      ];
      for (const text of texts) assert.deepEqual(drawingOf(place(readPattern(text))), drawingOf(board), text);
      for (const text of texts.slice(0, 2)) assert.deepEqual(readPattern(text).rule, rule);
      assert.deepEqual(decodeDraft(encodeDraft({ board, rule })), { board, rule, isWhole: true });
    }
  }
});

test("a file may be gzipped or UTF-16, but not a bomb", async () => {
  const glider = "bo$2bo$3o!";
  const fileOf = (bytes: Buffer) => new Blob([new Uint8Array(bytes)]);
  assert.equal(await textOf(fileOf(gzipSync(glider))), glider);
  assert.equal(await textOf(fileOf(Buffer.from(`\ufeff${glider}`, "utf16le"))), glider);
  await assert.rejects(textOf(fileOf(gzipSync(Buffer.alloc(20 << 20)))), /limit/);
});

test("the classics behave as their names say", () => {
  const classic = (name: string) => place(readPattern(LIBRARY[name] ?? ""));
  const fates = ["Glider", "Spaceship", "Pulsar", "Pentadecathlon", "Acorn", "Diehard"].map((name) => {
    const fate = findFate(classic(name), LIFE, 1000);
    return fate.settled && [fate.lifespan, fate.ship?.period ?? fate.period];
  });
  assert.deepEqual(fates, [
    [0, 4],
    [0, 4],
    [0, 3],
    [0, 15],
    [70, 2],
    [130, 1],
  ]);
  assert.equal(advance(classic("Glider gun"), LIFE, 60).population(), 36 + 2 * 5);
});
