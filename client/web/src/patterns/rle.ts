import type { Board } from "../life/board";
import { ruleText, type Rule } from "../life/rule";
import { parseRuleAndTorus } from "../life/spelling";
import { messageOf } from "../text";
import { errorAt, isComment, type Line } from "./lines";
import { Sketch, type Pattern } from "./pattern";

export const RLE_HEADER =
  /^x\s*=\s*(-?\d+)[\s,]*y\s*=\s*(-?\d+)(?:[\s,]*(?!rule)[a-z]+\s*=\s*[^\s,]+)*(?:[\s,]*rule\s*=)?/i;

const LINE_LENGTH = 70;

export function ruleAt(line: Line, text: string): Pick<Pattern, "rule" | "torus"> {
  try {
    return parseRuleAndTorus(text);
  } catch (error) {
    throw errorAt(line, messageOf(error));
  }
}

/** Cells may follow on the header's own line. They are told from its rule by their `$` or `!`. */
function readHeader(line: Line) {
  const [fields, width, height] = RLE_HEADER.exec(line.text) ?? [];
  if (fields === undefined) return { header: {}, body: line.text, history: false };

  const rest = line.text.slice(fields.length);
  const bodyAt = fields.endsWith("=") ? rest.search(/\s[^\s$!]*[$!]|$/) : 0;
  const rule = rest
    .slice(0, bodyAt)
    .replace(/,\s*[a-z]+\s*=.*|,\s*$/i, "")
    .trim();
  const frame = { width: Number(width), height: Number(height) };
  return {
    header: { frame, ...(rule && ruleAt(line, rule)) },
    body: rest.slice(bodyAt),
    history: /history/i.test(rule),
  };
}

export function readRle(first: Line, rest: Line[]): Pattern {
  const { header, body, history } = readHeader(first);
  const [alive, dead] = history ? [/[oACE]/, /[b.BDF]/] : [/[oAp-y]/, /[b.]/];
  const sketch = new Sketch();
  let [x, y, digits, hasCells, last] = [0, 0, "", false, first];

  for (const line of [{ ...first, text: body }, ...rest]) {
    if (line.text.startsWith("#") || (isComment(line) && !hasCells)) continue;
    for (const mark of line.text.replace(/\s/g, "")) {
      last = line;
      if (mark === "!") return { ...header, live: sketch.finish() };
      if (mark >= "0" && mark <= "9") {
        digits += mark;
        continue;
      }
      const run = Number(digits || 1);
      [digits, hasCells] = ["", true];
      if (mark === "$") {
        [x, y] = [0, y + run];
        continue;
      }
      if (!alive.test(mark) && !dead.test(mark)) {
        throw errorAt(
          line,
          /[B-X]/.test(mark)
            ? `'${mark}' is a cell of a multi-state rule.`
            : `'${mark}' has no meaning in RLE.`,
        );
      }
      if (alive.test(mark) && run > 0) sketch.add(line, x, y, run);
      x += run;
    }
  }
  if (digits || !hasCells) throw errorAt(last, "the pattern is cut short.");
  return { ...header, live: sketch.finish() };
}

/** The cells alone, as runs such as `2o` and `3$`. */
export function runsOf(board: Board): string[] {
  const runs: { mark: string; length: number }[] = [];
  const add = (mark: string, length: number) => {
    const last = runs.at(-1);
    if (last?.mark === mark) last.length += length;
    else if (length > 0) runs.push({ mark, length });
  };
  let pen = { x: 0, y: 0 };
  for (const { x, y } of board.cells()) {
    add("$", y - pen.y);
    add("b", y === pen.y ? x - pen.x : x);
    add("o", 1);
    pen = { x: x + 1, y };
  }
  return [
    ...runs.map(({ mark, length }) => (length > 1 ? `${length}${mark}` : mark)),
    runs.length > 0 ? "!" : "b!",
  ];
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
