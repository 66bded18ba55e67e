// Life without a node. Rules are text here, as they are in a game.
import { orUndefined } from "../errors.js";
import { boardOf, jsonRowsOf } from "../ledger/rows.js";
import type { Rows } from "../ledger/types.js";
import { Board } from "../life/board.js";
import { contestLimit } from "../life/contest.js";
import { findFate, type Fate } from "../life/fate.js";
import { ruleText, suitsLedger, type Rule } from "../life/rule.js";
import { Search, type Find } from "../life/search.js";
import { parseRule } from "../life/spelling.js";
import { advance } from "../life/step.js";
import { hasContent, linesOf, plainText } from "../patterns/lines.js";
import { upToNextHeader, warnOfOthers } from "../patterns/other-patterns.js";
import { place } from "../patterns/pattern.js";
import { readComments, readRle, RLE_HEADER, writeRle } from "../patterns/rle.js";
import { sleep } from "../timing.js";
import { requireKnown, textOf, wholeNumber, type Text } from "./arguments.js";

export const DEFAULT_RULE = "B3/S23";
const SEARCH_SLICE_MS = 50;
/** A search places cells in clusters of this many. */
const FEWEST_CELLS = 6;

export function requireBoard(board: Board): Board {
  if (board instanceof Board) return board;
  throw new TypeError("That needs a Board, such as a game’s `board`.");
}

function ruleOf(text: string): Rule {
  if (typeof text === "string") return parseRule(text);
  throw new TypeError(`A rule is a text such as "${DEFAULT_RULE}", and not ${String(text)}.`);
}

/** A square board from its row integers. Column 0 is a row's most significant bit. */
export function fromRows(rows: readonly (number | string | bigint)[]): Board {
  const isExact = rows.every((row) => typeof row !== "number" || Number.isSafeInteger(row));
  const board = isExact && orUndefined(() => boardOf(rows));
  if (board) return board;
  throw new TypeError(
    `A board of ${rows.length} rows needs whole numbers below 2^${rows.length}. From 2^53 on, give strings or bigints.`,
  );
}

export const toRows = (board: Board): Rows => jsonRowsOf(requireBoard(board));

/** Places a pattern on a square board, where the terminal client would. Without `dim`, the text's torus or 32x32. */
export function fromRle(text: Text, options: { dim?: number } = {}): { board: Board; rule: string } {
  const { dim } = requireKnown(options, "dim");
  const plain = plainText(textOf(text, "RLE"));
  const lines = linesOf(plain);
  const first = lines.find((line) => RLE_HEADER.test(line.text)) ?? lines.find(hasContent);
  if (!first) throw new Error("The text has no pattern.");
  const declared = readComments(lines.slice(0, first.number - 1));
  const own = upToNextHeader([first, ...lines.slice(first.number)]);
  const pattern = { ...declared, ...readRle(own, declared) };
  const last = pattern.lastLine ?? first.number + own.length - 1;
  // A program would not see a warning.
  const [warning] = [...(pattern.warnings ?? []), ...warnOfOthers(plain, first.number, last)];
  if (warning) throw new Error(`The text is not one whole pattern: ${warning}.`);
  return {
    board: place(pattern, dim === undefined ? undefined : { width: dim, height: dim }),
    rule: pattern.rule ? ruleText(pattern.rule) : DEFAULT_RULE,
  };
}

export const toRle = (board: Board, rule = DEFAULT_RULE): string =>
  writeRle(requireBoard(board), ruleOf(rule));

/** The board after some generations. It does not change `board`. */
export const step = (board: Board, rule = DEFAULT_RULE, generations = 1): Board =>
  advance(requireBoard(board), ruleOf(rule), wholeNumber(generations, "The number of generations"));

/** Runs a board until it repeats, or up to `limit`, which by default is the contest's. */
export const fate = (board: Board, rule = DEFAULT_RULE, limit = contestLimit(board)): Fate =>
  findFate(requireBoard(board), ruleOf(rule), wholeNumber(limit, "The limit", 1));

export function ledgerRule(text: string): Rule {
  const rule = ruleOf(text);
  if (suitsLedger(rule)) return rule;
  throw new TypeError(`The ledger has only rules of 4, 6 or 8 neighbours, and ${ruleText(rule)} has more.`);
}

interface SearchOptions {
  seconds?: number;
  dim?: number;
  rule?: string;
  /** The most cells that a start may have. The contest has classes of 12 and 50. */
  maxCells?: number;
}

/** Tries random starts for a while, and returns the one that lives longest. It lets other tasks run meanwhile. */
export async function search(options: SearchOptions = {}): Promise<Find & { rule: string }> {
  requireKnown(options, "seconds", "dim", "rule", "maxCells");
  const { seconds = 10, dim = 32, rule = DEFAULT_RULE, maxCells } = options;
  if (!Number.isFinite(seconds) || seconds <= 0) throw new TypeError("seconds must be a number above 0.");
  if (maxCells !== undefined) wholeNumber(maxCells, "maxCells", FEWEST_CELLS);
  const searching = new Search({ side: wholeNumber(dim, "dim", 8), rule: ledgerRule(rule), maxCells });
  const deadline = performance.now() + 1000 * seconds;
  let best: Find | undefined;
  do {
    best = searching.run(SEARCH_SLICE_MS, best?.lifespan).best ?? best;
    await sleep(0);
  } while (performance.now() < deadline);
  if (best) return { ...best, rule: ruleText(searching.goal.rule) };
  throw new Error("No start settled in that time. Search for longer, or under another rule.");
}
