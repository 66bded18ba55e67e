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

export function ruleAt(line: Line, text: string): Pick<Pattern, "rule" | "torus"> {
  try {
    return parseRuleAndTorus(text.trim());
  } catch (error) {
    throw errorAt(line, messageOf(error).replace(/\.$/, ""));
  }
}

/** What the comments above a pattern say about it. */
export function readComments(lines: Line[]) {
  const declared: Pick<Pattern, "origin" | "rule" | "torus"> & { history?: boolean } = {};
  for (const line of lines) {
    const [, x, y] = /^#CXRLE.*Pos\s*=\s*(-?\d+)\s*,\s*(-?\d+)/.exec(line.text) ?? [];
    if (x !== undefined) declared.origin = { x: Number(x), y: Number(y) };
    else if (/^#CXRLE.*Pos/.test(line.text))
      throw errorAt(line, "the position should be two whole numbers, as in Pos=-16,-16");
    // Without a slash, #R is RLE's old mark for a position.
    const [, rule] =
      /^#(?:r|R(?=.*\/)) (.+)/.exec(line.text) ?? /^!rule:(?=.*[/,])\s*(\S+)/i.exec(line.text) ?? [];
    if (rule) Object.assign(declared, ruleAt(line, rule), { history: /history/i.test(rule) });
  }
  return declared;
}

/** A value may hold commas and spaces, so it runs to the next key, or to the word where the cells start. */
const HEADER_FIELD =
  /^[,;\s]*(?:([xy])\s*=\s*([+\-\d]*)|([a-z]+)\s*=\s*([^=$![#]*?)(?=[a-z]+\s*=|\s[^\s=$![#]*[$!]|[[#]|$))/i;

/** A narrow window may have broken the header over lines, and cells may follow on its last. */
function readHeader(lines: Line[]) {
  const fields = new Map<string, Line>();
  for (const [at, line] of lines.entries()) {
    let { text } = line;
    for (
      let found = RLE_HEADER.test(text) && HEADER_FIELD.exec(text);
      found;
      found = HEADER_FIELD.exec(text)
    ) {
      const value = (found[2] ?? found[4] ?? "").replace(/[,;\s]+$/, "");
      fields.set((found[1] ?? found[3] ?? "").toLowerCase(), lineAt(line.number, value));
      text = text.slice(found[0].length).replace(/^[,;\s]+/, "");
    }
    if (text !== "") return { fields, body: [lineAt(line.number, text), ...lines.slice(at + 1)] };
  }
  return { fields, body: [] };
}

/** Reads the runs of an RLE body. It may omit its `!`, but must not end in the middle of a run. */
function readBody(lines: Line[], last: Line, history = false) {
  const [alive, dead] = history ? [/[oACEp-y]/, /[b.BDF]/] : [/[oAp-y]/, /[b.]/];
  const sketch = new Sketch();
  let [x, y, digits, hasCells, inScript] = [0, 0, "", false, false];
  for (const line of lines) {
    for (const [token] of line.text.matchAll(/\[\[|\]\]|[p-y][A-X]|\S/g)) {
      if (inScript || token === "[[") {
        inScript = token !== "]]";
        continue;
      }
      if (token === "#") break;
      if (token === "!") return { live: sketch.finish() };
      if (token >= "0" && token <= "9") {
        if (Number((digits += token)) > MAX_SIDE) throw tooLarge(line);
        continue;
      }
      const run = Number(digits || 1);
      if (run === 0) throw errorAt(line, "a run has a count of 0");
      [digits, hasCells] = ["", true];
      if (token === "$") [x, y] = [-run, y + run];
      else if (token.length === 1 && alive.test(token)) sketch.add(line, x, y, run);
      else if (token.length > 1 || !dead.test(token)) {
        const what = /[A-X]/.test(token) ? "is a state of a multi-state rule" : "has no meaning in RLE";
        throw errorAt(line, `${excerpt(token)} ${what}; a cell is b or o`);
      }
      x += run;
    }
  }
  if (digits || !hasCells) throw errorAt(last, "the pattern is cut short");
  return { live: sketch.finish(), end: { x, y } };
}

/** Warns if a body without a closing `!` seems to be truncated. */
function truncationWarnings({ x, y }: Cell, frame?: Size): string[] {
  const rows = y + Math.sign(x);
  const cut = "it seems cut short, with rows missing";
  if (frame)
    return rows < frame.height
      ? [`${cut}: it has ${rows} of the header's ${frame.height}, and no closing !`]
      : [];
  return x === 0 ? [`${cut}: it ends in $, and not in !`] : [];
}

const boardSize = (width: number, height: number) =>
  [width, height].every((side) => side >= 1 && side <= MAX_SIDE) ? { width, height } : undefined;

export function readRle(lines: [Line, ...Line[]], { history }: { history?: boolean }): Pattern {
  const { fields, body } = readHeader(lines);
  const rule = fields.get("rule");
  const header = rule?.text ? ruleAt(rule, rule.text) : undefined;
  const [x, y] = [fields.get("x"), fields.get("y")];
  const frame = x?.number === y?.number ? boardSize(Number(x?.text), Number(y?.text)) : undefined;
  const { live, end } = readBody(body, lines.at(-1) ?? lines[0], rule ? /history/i.test(rule.text) : history);
  return {
    ...header,
    frame,
    live,
    readAs: end ? "RLE that has no closing mark" : "RLE",
    warnings: end && truncationWarnings(end, frame),
  };
}

/** MCell's cells are RLE on lines that start with #L. */
export function readMcell(lines: [Line, ...Line[]]): Pattern {
  const valuesOf = (key: string) =>
    lines
      .filter(({ text }) => text.toUpperCase().startsWith(`#${key} `))
      .map(({ number, text }) => lineAt(number, text.slice(key.length + 2)));
  const [[game], [rule], [wrap], [board]] = [
    valuesOf("GAME"),
    valuesOf("RULE"),
    valuesOf("WRAP"),
    valuesOf("BOARD"),
  ];
  if (game && game.text.toLowerCase() !== "life")
    throw errorAt(game, `MCell files must be of the game Life, not ${excerpt(game.text)}`);
  const [width = 0, height = 0] = board?.text.split("x").map(Number) ?? [];
  const torus = wrap?.text === "1" ? boardSize(width, height) : undefined;
  const { live } = readBody(valuesOf("L"), lines.at(-1) ?? lines[0]);
  return { ...(rule && ruleAt(rule, rule.text)), ...(torus && { torus }), live, readAs: "MCell" };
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
