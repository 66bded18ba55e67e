// Splits the text of a table into records and fields, and says nothing of what they mean.

import Papa from "papaparse";
import { MAX_SIDE } from "@sdk/life/board";
import { isComment, lineAt, withoutRemark, type Line } from "@sdk/patterns/lines";
import { tooLarge } from "@sdk/patterns/pattern";
import { withoutBrackets, type Bracketed } from "./brackets";
import { isDrawn, isFilled, isNumber, toField, type Field } from "./field";

export interface Row {
  line: Line;
  fields: Field[];
}

export const filled = ({ fields }: Row) => fields.filter(isFilled);
export const isEmptyRow = ({ fields }: Row) => !fields.some(isFilled);

interface Dialect {
  /** A space stands for any run of blanks. */
  separator: string;
  heedsQuotes: boolean;
  /** MATLAB's way to end a row. */
  endsAtSemicolon: boolean;
}

/** Room for the widest grid, with margins, and with a decimal comma in every field. */
export const MOST_FIELDS = 3 * MAX_SIDE;

/** Keeps the place of a quoted blank among the empty fields that runs of blanks leave. */
const PLACEHOLDER = "\0";

/** Nothing if the text ends inside quotes. */
function splitFields(line: Line, text: string, { separator, heedsQuotes }: Dialect): Field[] | undefined {
  const inBlanks = separator === " ";
  // The library sees a quote only at the very start of a field.
  const tight = inBlanks
    ? text
        .replace(/\s+/g, " ")
        .replace(/"[^"]*"/g, (quoted) => (quoted.length < 4 && !/[^" ]/.test(quoted) ? PLACEHOLDER : quoted))
    : text.replace(/(^|[,;|\t]) +"/g, '$1"').replace(/" +$/, '"');
  if (tight.split(separator, MOST_FIELDS + 2).length > MOST_FIELDS + 1) throw tooLarge(line);
  const { data, errors } = Papa.parse<string[]>(tight, {
    delimiter: separator,
    newline: "\r",
    quoteChar: heedsQuotes ? '"' : "\x1f",
  });
  if (errors.some(({ code }) => code === "MissingQuotes")) return undefined;
  const wrapping = inBlanks ? /^["',: ]+|["',: ]+$/g : /^["'\s]+|["'\s]+$/g;
  const texts = (data[0] ?? []).map((field) =>
    field.length > 1 || field < "0" ? field.replace(wrapping, "") : field,
  );
  return texts
    .filter((field) => field !== "" || !inBlanks)
    .map((field) => toField(field.replace(PLACEHOLDER, "")));
}

function splitRecords(lines: Line[], dialect: Dialect): Row[] {
  const rows: Row[] = [];
  let open: { line: Line; text: string } | undefined;
  for (const line of lines) {
    for (const piece of dialect.endsAtSemicolon ? line.raw.split(";") : [line.raw]) {
      if (!open && (dialect.separator === "\t" ? /^ *$/ : /^\s*$/).test(piece)) continue;
      const text = dialect.separator === "|" ? piece.trim().replace(/^\|(.+)\|$/, "$1") : piece;
      open = open ? { ...open, text: `${open.text}\n${text}` } : { line, text };
      // Only a quote can close one.
      const fields =
        open.line === line || text.includes('"') ? splitFields(open.line, open.text, dialect) : undefined;
      if (!fields) continue;
      rows.push({ line: open.line, fields });
      open = undefined;
    }
  }
  if (open) rows.push({ line: open.line, fields: [{ ...toField(open.line.text), kind: "bad" }] });
  return rows;
}

const wordsOf = (text: string): string[] => text.slice(0, 65536).match(/[^,;|[\](){}"'\s]+/g) ?? [];

/**
 * Whether a line is mostly values. A bad value in such a line is reported, instead of the line being skipped
 * as a title.
 */
export function looksLikeValues(text: string): boolean {
  const fields = wordsOf(withoutRemark(lineAt(0, text)).raw).map((word) => toField(word.replace(/:+$/, "")));
  const words = fields.filter(({ kind }) => kind === "word").length;
  const values = fields.length - words;
  return values > 0 && (words === 0 || (values >= 2 && values >= words));
}

/** Leaves off the likes of `dtype: int64` and `[3 rows x 3 columns]`. */
function withoutNotesBelow(lines: Line[]): Line[] {
  let end = lines.length;
  for (let at = end - 1; at > 0; at--) {
    const { raw = "", text = "" } = lines[at] ?? {};
    if (/^ *$/.test(raw)) continue;
    const isNote = raw.includes(":") || (lines[at - 1]?.text === "" && !/[,;\t]/.test(raw));
    if (
      !text.endsWith(" columns]") &&
      !(isNote && !looksLikeValues(text) && toField(wordsOf(text)[0] ?? "").kind === "word")
    )
      break;
    end = at;
  }
  return lines.slice(0, end);
}

function sampleOf(lines: Line[]): Line[] {
  let left = MOST_FIELDS - 1;
  const sample: Line[] = [];
  for (const { number, raw } of lines.slice(
    Math.max(
      lines.findIndex(({ text }) => looksLikeValues(text)),
      0,
    ),
  )) {
    sample.push(lineAt(number, raw.slice(0, left)));
    if ((left -= raw.length + 1) <= 0) break;
  }
  return sample;
}

/**
 * Chooses the separator that yields the most values. In a tie, it prefers the one that is rarest inside
 * numbers.
 */
function findDialect(lines: Line[], linesAreRows: boolean): Dialect {
  const sample = sampleOf(lines);
  const scoreOf = (field: Field) =>
    isDrawn(field) ? field.text.length : isNumber(field) ? field.text.replace(/\D/g, "").length : 0;
  let best = { dialect: { separator: " ", heedsQuotes: true, endsAtSemicolon: false }, score: -1 };
  for (const heedsQuotes of [true, false]) {
    for (const separator of ["\t", ";", "|", ",", " "]) {
      if (separator !== " " && !sample.some(({ raw }) => raw.includes(separator))) continue;
      const dialect = { separator, heedsQuotes, endsAtSemicolon: !linesAreRows && ", ".includes(separator) };
      const rows = splitRecords(sample, dialect);
      const score = rows.flatMap(({ fields }) => fields).reduce((sum, field) => sum + scoreOf(field), 0);
      const hasThousands = ({ fields }: Row) =>
        fields.length > 1 && fields.some(({ whole }) => whole?.grouped);
      const winsTie = separator === " " && best.dialect.separator === "," && rows.some(hasThousands);
      if (score + Number(winsTie) > best.score) best = { dialect, score };
    }
    // Otherwise whole rows may be in quotes.
    if (best.score > 0 || sample.flatMap(({ raw }) => raw.match(/"/g) ?? []).length % 2 === 1) break;
  }
  return best.dialect;
}

/** A comma at the end of a line or a row of an array does not leave an empty cell, as it does in CSV. */
const withoutLastComma = ({ number, raw }: Line) => lineAt(number, raw.trimEnd().replace(/,$/, ""));

function asOneLine(row: Bracketed): Line[] {
  const first = row.find(({ text }) => text !== "");
  return first ? [withoutLastComma({ ...first, raw: row.map(({ raw }) => raw).join(" ") })] : [];
}

/** CSV with any separator, columns set in blanks, a Markdown table or an array. */
export function recordsOf(file: Line[], hashIsAlive = false) {
  const table = withoutNotesBelow(file).map(withoutRemark);
  const array = withoutBrackets(table);
  const isNested = array !== undefined && array.length > 1;
  const isRuledLine = (text: string) => /^[|+][|+\-=: ]*$/.test(text) && text.includes("--");
  const lines = isNested
    ? array.flatMap(asOneLine)
    : (array?.flat().map(withoutLastComma) ?? table).filter(
        ({ text }) => !isComment(text, hashIsAlive) && !isRuledLine(text),
      );
  const dialect = findDialect(lines, isNested);
  return {
    records: splitRecords(lines, dialect),
    separator: dialect.separator,
    isArray: array !== undefined,
    hasNotesBelow: table.length < file.length,
  };
}
