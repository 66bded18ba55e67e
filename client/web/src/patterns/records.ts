// Splits CSV, columns set in blanks or a Markdown table into rows and fields.

import { lineAt, type Line } from "@sdk/patterns/lines";
import { tooLarge } from "@sdk/patterns/pattern";
import { fieldMaker, isDrawn, isNumber, isWord, toField, type Field } from "./field";
import { MOST_FIELDS, Table, valuesOf } from "./table";

/** Removes a trailing comment that starts with `#` or `//`. */
export function withoutRemark(text: string): string {
  const at = text.search(/ # | \/\//);
  return at >= 0 && /^[^"a-z]*[a-z][^"]*$/i.test(text.slice(at)) ? text.slice(0, at) : text;
}

/** Whether a line is mostly values. A bad one in such a line is reported, and not skipped as part of a title. */
export function looksLikeValues(text: string): boolean {
  const fields = withoutRemark(text.slice(0, 1000)).match(/[^,;|[\](){}"'\s]+/g) ?? [];
  const words = fields.filter((field) => isWord(toField(field.replace(/:$/, "")))).length;
  return fields.length > words && (words === 0 || fields.length - words >= Math.max(words, 2));
}

function split(text: string, number: number, separator: string): Table {
  const [table, makeField, inBlanks] = [new Table(separator), fieldMaker(), separator === " "];
  const rest = inBlanks ? text.replace(/[ \t]+/g, " ") : text;
  // Among commas or blanks, a semicolon ends a row, as in MATLAB.
  const ends = ", ".includes(separator) ? ";\n" : "\n";
  const next = new RegExp(`( *"[^"]*(?:""[^"]*)*" *|[^${separator}${ends}]*)([${separator}${ends}])`, "gy");
  let [fields, start, first] = [[] as Field[], 0, number];
  for (const { 1: written = "", 2: end = "", index } of `${rest}\n`.matchAll(next)) {
    const endsRow = ends.includes(end);
    const bare = inBlanks ? written.replace(/[,:]$/, "") : written;
    if (bare.trim() || (!inBlanks && (!endsRow || fields.length > 0))) fields.push(makeField(bare));
    if (fields.length > MOST_FIELDS) throw tooLarge(lineAt(first, ""));
    if (written.includes("\n")) number += written.split("\n").length - 1;
    if (!endsRow) continue;
    const line = lineAt(first, rest.slice(start, index + written.length));
    if (fields.length > 0) table.add({ line, last: number, fields });
    [fields, start, first] = [[], index + written.length + 1, end === "\n" ? ++number : number];
  }
  return table;
}

/** Chooses the separator that leaves the most digits and marks in fields that are values. */
function findSeparator(sample: string): { separator: string; score: number } {
  let best = { separator: " ", score: -1 };
  for (const separator of ["\t", ";", "|", ",", " "].filter((one) => `${sample} `.includes(one))) {
    const { rows } = split(sample, 1, separator);
    const values = valuesOf(rows).filter((field) => isDrawn(field) || isNumber(field));
    const score = values.reduce((sum, { text }) => sum + (text.replace(/[ ,]/g, "").length || 1), 0);
    // In `6, 2,048` only the comma before a blank separates fields.
    const hasGroups = rows.some(({ fields }) => fields.length > 1 && fields.some(({ grouped }) => grouped));
    if (score + Number(best.separator === "," && hasGroups) > best.score) best = { separator, score };
  }
  return best;
}

export function readRecords(lines: [Line, ...Line[]], isComment: (text: string) => boolean): Table {
  const isRuled = (text: string) => /^[|+][|+\-=: ]*$/.test(text) && text.includes("--");
  const bare = lines.map(({ text, raw }) =>
    isComment(text) || isRuled(text) ? "" : withoutRemark(/^\|(.*)\|$/.exec(text)?.[1] ?? raw),
  );
  const values = bare.slice(Math.max(bare.findIndex(looksLikeValues), 0));
  const sample = values.join("\n").slice(0, MOST_FIELDS - 1);
  // A spreadsheet puts whole rows in quotes if they were pasted into one column.
  const hasQuotedRows = findSeparator(sample).score === 0;
  const unquoted = (text: string) => (hasQuotedRows ? text.replace(/^"(.*)"$/gm, "$1") : text);
  return split(unquoted(bare.join("\n")), lines[0].number, findSeparator(unquoted(sample)).separator);
}
