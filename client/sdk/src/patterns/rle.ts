// RLE, and MCell.

import { MAX_SIDE, type Board, type Cell, type Size } from "../life/board.js";
import { ruleText, type Rule } from "../life/rule.js";
import { parseRuleAndTorus } from "../life/spelling.js";
import { messageOf } from "../text.js";
import { errorAt, excerpt, lineAt, type Line } from "./lines.js";
import { Sketch, tooLarge, type Pattern } from "./pattern.js";
import { runsOf } from "./runs.js";

export const RLE_HEADER = /^[,;\s]*(x|y|rule)\s*=/i;

const LINE_LENGTH = 70;

/** What a rule's text, or a comment, says about a pattern. */
export type Declared = Pick<Pattern, "origin" | "rule" | "torus"> & {
  /** More than 2 for LifeHistory and LifeSuper, whose odd states are alive. */
  states?: number;
};

export function ruleAt(line: Line, text: string): Declared {
  try {
    const states = /history/i.test(text) ? 7 : /super/i.test(text) ? 26 : 2;
    return { ...parseRuleAndTorus(text.trim()), states };
  } catch (error) {
    throw errorAt(line, messageOf(error).replace(/\.$/, ""));
  }
}

/** What the comments above a pattern say about it. */
export function readComments(lines: Line[], readRule = ruleAt): Declared {
  const declared: Declared = {};
  for (const line of lines) {
    const [, x, y] = /^#CXRLE.*Pos\s*=\s*(-?\d{1,15})\s*,\s*(-?\d{1,15})\b/.exec(line.text) ?? [];
    if (x !== undefined) declared.origin = { x: Number(x), y: Number(y) };
    else if (/^#CXRLE.*Pos/.test(line.text))
      throw errorAt(line, "the position should be two whole numbers, as in Pos=-16,-16");
    // Without a slash, #R is RLE's old mark for a position.
    const [, rule] =
      /^#(?:r|R(?=.*\/)) (.+)/.exec(line.text) ?? /^!rule:\s*([^\s/,]*[/,]\S*)/i.exec(line.text) ?? [];
    if (rule) Object.assign(declared, readRule(line, rule));
  }
  return declared;
}

/** A value may hold commas and spaces, so it runs to the next key, or to the word where the cells start. */
const HEADER_FIELD =
  /^[,;\s]*(?:([xy])\s*=\s*([+\-\d]*)|([a-z]+)\s*=\s*([^=$![#]*?)(?=[a-z]+\s*=|\s[^\s=$![#]*[$!]|[[#]|$))/i;

/** A narrow window may have broken the header over lines, and cells may follow on its last. */
function readHeader(lines: Line[]) {
  const fields: [key: string, value: Line][] = [];
  for (const [at, line] of lines.entries()) {
    let { text } = line;
    for (let found, isHeader = RLE_HEADER.test(text); isHeader && (found = HEADER_FIELD.exec(text));) {
      const value = (found[2] ?? found[4] ?? "").replace(/[,;\s]+$/, "");
      fields.push([(found[1] ?? found[3] ?? "").toLowerCase(), lineAt(line.number, value)]);
      text = text.slice(found[0].length).replace(/^[,;\s]+/, "");
    }
    if (text !== "") return { fields, body: [lineAt(line.number, text), ...lines.slice(at + 1)] };
  }
  return { fields, body: [] };
}

function isAlive(line: Line, tag: string, states: number): boolean {
  if (/^[b.op-y]$/.test(tag)) return tag !== "b" && tag !== ".";
  if (!/[A-X]$/.test(tag)) throw errorAt(line, `unexpected ${excerpt(tag)} in RLE; a cell is b or o`);
  const state =
    parseInt(tag.slice(-1), 36) - 9 + (tag.length > 1 ? 24 * (parseInt(tag.charAt(0), 36) - 24) : 0);
  if (state < states) return state % 2 === 1;
  throw errorAt(line, `${excerpt(tag)} is a state of a multi-state rule, which is not supported`);
}

/** Reads the runs of an RLE body. It may omit its `!`, but must not end in the middle of a run. */
function readBody(lines: Line[], last: Line, states = 2) {
  const sketch = new Sketch();
  let [x, y, digits, hasRuns, inScript] = [0, 0, "", false, false];
  for (const line of lines) {
    for (const [token] of line.text.matchAll(/\[\[|\]\]|[p-y][A-X]|\S/gu)) {
      if (inScript || token === "[[") {
        inScript = token !== "]]";
        continue;
      }
      if (token === "#") break;
      if (token === "!") return { live: sketch.finish(), lastLine: line.number };
      if (token >= "0" && token <= "9") {
        if (Number((digits += token)) > MAX_SIDE) throw tooLarge(line);
        continue;
      }
      const run = Number(digits || 1);
      if (run === 0) throw errorAt(line, "a run has a count of 0");
      [digits, hasRuns] = ["", true];
      if (token === "$") [x, y] = [-run, y + run];
      else if (isAlive(line, token, states)) sketch.add(line, x, y, run);
      x += run;
    }
  }
  if (digits || !hasRuns) throw errorAt(last, "the pattern is cut short");
  return { live: sketch.finish(), end: { x, y } };
}

/** Warns if a body without a closing `!` seems to be truncated. */
function truncationWarnings({ x, y }: Cell, frame?: Size): string[] {
  const rows = y + Math.sign(x);
  const cut = "it seems cut short, with rows missing";
  if (!frame) return x === 0 ? [`${cut}: it ends in $, and not in !`] : [];
  return rows < frame.height
    ? [`${cut}: it has ${rows} of the header's ${frame.height}, and no closing !`]
    : [];
}

const boardSize = (width: number, height: number) =>
  [width, height].every((side) => side >= 1 && side <= MAX_SIDE) ? { width, height } : undefined;

export function readRle(lines: [Line, ...Line[]], { states = 2, readRule = ruleAt }): Pattern {
  const { fields, body } = readHeader(lines);
  const rules = fields.filter(([key, { text }]) => key === "rule" && text);
  const header = rules.reduce<Declared>((all, [, rule]) => ({ ...all, ...readRule(rule, rule.text) }), {});
  const { x, y } = Object.fromEntries(fields);
  const frame = x?.number === y?.number ? boardSize(Number(x?.text), Number(y?.text)) : undefined;
  if (body[0] && /^[$\s]*\d[\d$\s]*(!|$)/.test(body.map(({ text }) => text).join("\n")))
    throw errorAt(body[0], "these are digits, but RLE's cells are b and o. Write rows of 0 and 1 without $");
  const { end, ...cells } = readBody(body, lines.at(-1) ?? lines[0], header.states ?? states);
  const readAs = end ? "RLE that has no closing mark" : "RLE";
  const warnings = end ? truncationWarnings(end, frame) : [];
  if (frame && cells.live && cells.live.corner.y + cells.live.cells.height > frame.height)
    warnings.unshift(`it has more rows than the header's ${frame.height}, so it may be two patterns`);
  return { ...header, ...cells, frame, readAs, warnings };
}

/** MCell's cells are RLE on lines that start with #L. */
export function readMcell(lines: [Line, ...Line[]], { readRule = ruleAt }): Pattern {
  const valuesOf = (key: string) =>
    lines
      .filter(({ text }) => text.toUpperCase().startsWith(`#${key} `))
      .map(({ number, text }) => lineAt(number, text.slice(key.length + 2)));
  const [game, rule, wrap, board] = ["GAME", "RULE", "WRAP", "BOARD"].map((key) => valuesOf(key).at(-1));
  if (game && game.text.toLowerCase() !== "life")
    throw errorAt(game, `MCell files must be of the game Life, not ${excerpt(game.text)}`);
  const [width = 0, height = 0] = board?.text.split("x").map(Number) ?? [];
  const torus = wrap?.text === "1" ? boardSize(width, height) : undefined;
  const { live, lastLine } = readBody(valuesOf("L"), lines.at(-1) ?? lines[0]);
  return { ...(rule && readRule(rule, rule.text)), ...(torus && { torus }), live, lastLine, readAs: "MCell" };
}

/** Keeps the rule, the torus and the position, in Golly too. */
export function writeRle(board: Board, rule: Rule): string {
  const { width, height } = board;
  const lines = [
    `#CXRLE Pos=${-(width >> 1)},${-(height >> 1)}`,
    `x = ${width}, y = ${height}, rule = ${ruleText(rule)}:T${width},${height}`,
  ];
  let line = "";
  for (const run of runsOf(board)) {
    if (line.length + run.length > LINE_LENGTH) {
      lines.push(line);
      line = "";
    }
    line += run;
  }
  return [...lines, line, ""].join("\n");
}
