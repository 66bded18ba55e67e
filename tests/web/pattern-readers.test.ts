// Holds the browser's reader and the terminal's to random boards in every layout, and to each other.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { Board, boundsOf } from "@sdk/life/board";
import { crop, fill } from "@sdk/life/edit";
import { LIFE, ruleText } from "@sdk/life/rule";
import { place } from "@sdk/patterns/pattern";
import { messageOf } from "@sdk/text";
import type { Choices } from "../../client/web/src/patterns/layout";
import { readPattern } from "../../client/web/src/patterns/read";
import { writePlaintext } from "../../client/web/src/patterns/write";
import { LAYOUTS, type Layout } from "./support/layouts";
import { drawingOf, drawn } from "./support/vectors";

/** Set these to look further. */
const SEED = Number(process.env.SEED ?? 1);
const ROUNDS = Number(process.env.ROUNDS ?? 3);
const MUTANTS = 3;

/** The board as plaintext, what the user is told and how many warnings there are; or the line of the refusal. */
type Outcome = { cells: string; readAs: string; warnings: number } | { refusedAt?: string };

const lineIn = (message: string) => /^(?:lifeledger: standard input: )?line (\d+):/i.exec(message)?.[1];

function inBrowser(text: string, choices?: Choices): Outcome {
  try {
    const pattern = readPattern(text, choices);
    const cells = writePlaintext(place(pattern), pattern.rule ?? LIFE);
    return { cells, readAs: pattern.readAs, warnings: pattern.warnings?.length ?? 0 };
  } catch (error) {
    if (error instanceof TypeError || error instanceof RangeError || error instanceof SyntaxError)
      throw error;
    return { refusedAt: lineIn(messageOf(error)) };
  }
}

function inTerminal(text: string, { layout, skipLines = 0 }: Choices = {}): Promise<Outcome> {
  const flags = ["--format", "cells", "--skip-lines", String(skipLines), ...(layout ? ["--as", layout] : [])];
  return new Promise((resolve, reject) => {
    const program = join(BIN_FOLDER, "lifeledger");
    const child = execFile(program, ["run", "-", ...flags], { maxBuffer: Infinity }, (error, cells, said) => {
      if (error && error.code !== 2) reject(new Error(`${error.message} for ${JSON.stringify(text)}`));
      const [, readAs = ""] = /^Read standard input as (.*)\.$/m.exec(said) ?? [];
      const warnings = said.match(/^Warning: /gm)?.length ?? 0;
      resolve(
        error ? { refusedAt: lineIn(said.trimEnd().split("\n").at(-1) ?? "") } : { cells, readAs, warnings },
      );
    });
    child.stdin?.end(text);
  });
}

async function inBoth(text: string, choices?: Choices): Promise<Outcome> {
  const outcome = await inTerminal(text, choices);
  assert.deepEqual(inBrowser(text, choices), outcome, `The readers differ on ${JSON.stringify(text)}`);
  return outcome;
}

/** Returns a function that gives whole numbers below its argument, by Park and Miller's generator. */
function seeded(seed: number) {
  let state = seed;
  return (bound: number) => (state = (state * 48271) % 2147483647) % bound;
}

type Random = ReturnType<typeof seeded>;

/** The first row has dead and live cells, so that a drawing shows both marks and pairs are not all 0 or 1. */
function randomBoard({ kind }: Layout, below: Random): Board {
  const board = kind === "rows" ? new Board(32, 32) : new Board(3 + below(12), 3 + below(12));
  const [percent = 0] = [5, 30, 70].slice(below(3));
  return fill(board, board.rect, (x, y) => (y === 0 && x < 3 ? x === 2 : below(100) < percent));
}

/** Deletes, repeats or inserts something, as a slip of the hand or a bad copy would. */
function mutated(text: string, below: Random): string {
  const pieces = [
    ...Array.from("012 \t\n\n,;|\"'#!$.Oxbo-+[](){}:=é"),
    "\n\n",
    "12 12\n",
    "NaN",
    "Title\n",
    "\nGlider (period 4)\n",
    "255",
  ];
  const signs = Array.from(text);
  for (let left = 1 + below(3); left > 0; left--) {
    const at = below(2) ? below(Math.min(signs.length, 30) + 1) : below(signs.length + 1);
    const inserted = [[], signs.slice(at, at + below(20)), [pieces[below(pieces.length)] ?? ""]][
      Math.min(below(4), 2)
    ];
    signs.splice(at, inserted?.length ? below(2) : 1 + below(below(9) ? 3 : 999), ...(inserted ?? []));
  }
  return signs.join("");
}

const shapeOf = (board: Board) => crop(board, boundsOf(board.cells()) ?? board.rect);

LAYOUTS.forEach((layout, index) => {
  test(`both readers agree on ${layout.name}`, async () => {
    const below = seeded(SEED * 1000 + index);
    for (let round = 0; round < ROUNDS; round++) {
      const board = randomBoard(layout, below);
      const text = layout.write(board);
      const mutants = Array.from({ length: MUTANTS }, () => mutated(text, below));
      const [outcome] = await Promise.all([text, ...mutants].map((file) => inBoth(file, layout.choices)));
      assert.ok(outcome);
      if (!("cells" in outcome)) {
        assert.ok(layout.mayBeRefused, `It refuses line ${outcome.refusedAt} of ${JSON.stringify(text)}`);
        continue;
      }
      const [heading = "", ...rows] = outcome.cells.trimEnd().split("\n");
      const [read, written] = [drawn(...rows), board].map((one) =>
        layout.kind === "shape" ? shapeOf(one) : one,
      );
      assert.ok(read && written && heading.startsWith(`!Rule: ${ruleText(LIFE)}:`));
      assert.deepEqual(drawingOf(read), drawingOf(written), `It misreads ${JSON.stringify(text)}`);
    }
  });
});
