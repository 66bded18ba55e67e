// Finds where a file's pattern starts, and in what format.

import { errorAt, excerpt, hasContent, isComment, lineAt, type Line } from "@sdk/patterns/lines";
import { readMcell, readRle, RLE_HEADER } from "@sdk/patterns/rle";
import { APGCODE, readApgcode } from "./apgcode";
import { isArray } from "./brackets";
import { doubt, type Reader } from "./layout";
import { readMacrocell } from "./macrocell";
import { DEAD_MARK, NO_MARK } from "./marks";
import { readLife105, readLife106, readPlaintext } from "./plaintext";
import { readArray, readTable } from "./read-table";
import { looksLikeValues } from "./records";

interface Opening {
  read: Reader;
  line: Line;
  /** The line on which a note below a table starts. */
  note?: number;
  isComment: (text: string) => boolean;
}

/** Lines above a pattern that are neither blank nor comments. */
const MOST_TITLES = 1000;

const HEADERS: [RegExp, Reader][] = [
  [RLE_HEADER, readRle],
  [/^\[m2\]/i, readMacrocell],
  [/^#mc(ell|life)/i, readMcell],
  [/^#life\s*1\.05/i, readLife105],
  [/^#life\s*1\.06/i, readLife106],
];

const RLE =
  /^([^\s!$]*\$[^\s!]*|[\dbo.A\s]*\$[\dbo.A$\s]*)(!|$)|^\d*[bo][\dbo]*!|^(?=.*o)(?=.*[\db])[\dbo]+$/;
const HASH_ROW = /^[-#.·_░□○,;|[\](){}"'\s]*$/;

/** Anything may come before a header, since it leaves no doubt where the pattern starts. */
function findHeader(lines: Line[]) {
  let others = 0;
  for (const line of lines) {
    const [, read] = HEADERS.find(([header]) => header.test(line.text)) ?? [];
    if (read) return { read, line };
    if (hasContent(line) && ((/[$!]/.test(line.text) && RLE.test(line.text)) || ++others === MOST_TITLES))
      break;
  }
  return undefined;
}

/** A line of `#` and dead marks is a row, unless rows of O stand above it, or it may be a comment above other marks. */
function commentTest(lines: Line[]): (text: string) => boolean {
  const first = lines.findIndex(({ text }) => text.includes("#") && HASH_ROW.test(text));
  const isOther = (line: Line, n: number) =>
    n < first
      ? /^[.O*]+$/.test(line.text) && /[O*]/.test(line.text)
      : hasContent(line) && !HASH_ROW.test(line.text) && !lines[first]?.text.startsWith(".");
  if (first < 0 || lines.some(isOther)) return isComment;
  // A row with one wrong mark in it is still a row.
  return (text) => isComment(text) && !HASH_ROW.test(text) && !/^#[-#._]*[^-#._\s][-#._]+$/.test(text);
}

/** Whether a line starts a drawing. A mark other than O, X or # must be the only live one in the next line too. */
function startsDrawing(text: string, below: string): boolean {
  const signs = (row: string) => [...new Set(row.replace(/\s/g, ""))].filter((sign) => !DEAD_MARK.test(sign));
  const [mark = "", other] = signs(text + below);
  if (signs(text).every((sign) => "Oo*Xx#".includes(sign))) return true;
  // Letters are words unless they stand among dead marks, and digits are numbers unless they stand among dots.
  const isAmongDots =
    /(^|[.\n])\./.test(`${text}\n${below}`) &&
    (text.includes(".") || (/^\d{3,}$/.test(text) && text.length === below.length));
  const isMark = /\d/.test(mark) ? isAmongDots : !/\p{L}/u.test(mark) || /[-.·_░□○]/.test(text + below);
  return !other && !NO_MARK.test(mark) && isMark;
}

/** Whether a line is words, in which brackets hold no list, as in `Glider (period 4) :)`. */
const isProse = (text: string) =>
  !/[[\](){}]/.test(text.replace(/[:;]-?\)|[[(][^\d,[\](){}]*(\d+[^\d,[\](){}]*)?[\])]/g, "")) &&
  !looksLikeValues(text);

/** Leaves off the likes of `dtype: int64`, and pandas' `[3 rows x 3 columns]`. */
function withoutNotesBelow(content: Line[]): Line[] {
  const isNote = ({ text, number }: Line, at: number) => {
    const standsApart = number > (content[at - 1]?.number ?? number) + 1 && !/[,;\t]/.test(text);
    const isWords = /^["(*/ ]*\p{L}/u.test(text) && isProse(text);
    return text.endsWith(" columns]") || (at > 0 && isWords && (text.includes(":") || standsApart));
  };
  return content.slice(0, content.findLastIndex((line, at) => !isNote(line, at)) + 1);
}

/** The format that the first of these lines could start. */
function apparentFormat(content: Line[]): Reader | undefined {
  const [text = "", below = ""] = content.slice(0, 2).map((line) => line.text);
  // A link above another pattern is its title.
  if (APGCODE.test(text))
    return text.includes("/") && below && !APGCODE.test(below) && apparentFormat(content.slice(1))
      ? undefined
      : readApgcode;
  if (startsDrawing(text, below)) {
    // Spreadsheets copy single marks between tabs. Above numbers, an x is a column's name.
    const isTabbed = content.every((line) => /^[^.\s](\t+[^.\s])*$/u.test(line.text));
    if (isTabbed && content.some(({ raw }) => raw.includes("\t"))) return readTable;
    return /^[^.]*\d/.test(below) && looksLikeValues(below) && !/[.\d]/.test(text)
      ? readTable
      : readPlaintext;
  }
  if (RLE.test(text)) return readRle;
  if (/^(\.|#[-#._]*.[-#._]*$)[^,;|]*$/.test(text.slice(0, 1000))) return readPlaintext;
  return looksLikeValues(text) && /[^=*+~-]/.test(text) ? readTable : undefined;
}

/** RLE is wrapped at long lines, so a short first line may be a title, or a whole pattern above another. */
function refuseShortRle(line: Line, next: Line, lines: Line[]): void {
  const { text, number } = line;
  if (text.length >= 20 && lines.slice(number).some((below) => /[$!]/.test(below.text))) return;
  if (!/[$!]/.test(text) && !/^[$!]/.test(next.text))
    throw doubt(line, `${excerpt(text)} may be a title, or a row of RLE that needs a $ at its end`, number);
  const isNamed = lines.slice(number, next.number).some((below) => below.text.startsWith("#N "));
  if (/^[^!]*[^!$]$/.test(text) && /^[\dbo][\dbo$]*(!|$)/.test(next.text) && !isNamed)
    throw doubt(line, "a second pattern may follow this line. If none does, join the lines", number);
}

/** Fails at a first line that may be a title or cells. */
function refuseDoubtfulStart(read: Reader, [line, next]: [Line, ...Line[]], lines: Line[]): void {
  const { text, number } = line;
  if (read === readRle && next) refuseShortRle(line, next, lines);
  const above = lines[number - 2]?.text ?? "";
  const isUnderline =
    /^(\*+|#+|_+)$/.test(text) && !isComment(above) && Array.from(above).length === text.length;
  if ((isUnderline || (/^#+$/.test(text) && above.startsWith("#"))) && text.length !== next?.text.length)
    throw doubt(line, `${excerpt(text)} may be part of a title or a comment, or a row of cells`, number);
}

export function findOpening(lines: Line[]): Opening {
  const header = findHeader(lines);
  if (header) return { ...header, isComment: commentTest(lines.slice(header.line.number - 1)) };
  const isSkipped = commentTest(lines);
  const content = lines.filter(({ text }) => text !== "" && !isSkipped(text));
  const top = lines.find(({ raw, text }) => /[^ ]/.test(raw) && !isSkipped(text));
  if (!top || !content[0])
    throw errorAt(lineAt(lines.length, ""), "there is no pattern: the file is empty, or holds only comments");

  const body = withoutNotesBelow(content);
  const table = { read: readTable, line: top, isComment: isSkipped, note: content[body.length]?.number };
  const hasArray = isArray(body);
  let stray: Line | undefined;
  for (const [n, line] of content.slice(0, MOST_TITLES).entries()) {
    const { text, number } = line;
    const isUnderline = /^[-=]+$/.test(text) && text.length === content[n - 1]?.text.length;
    if (/^[,;\s]*$/.test(text) || isUnderline) continue;
    if (hasArray && /^[^!]*[[({]/.test(text) && !isProse(text)) return { ...table, read: readArray, line };
    const rest: [Line, ...Line[]] = [line, ...content.slice(n + 1, MOST_TITLES)];
    const read = apparentFormat(rest);
    if (read === readTable && hasArray) continue;
    if (read === readTable) return table;
    // A title has two different letters that are not cells. Anything else may be a row with a mistake in it.
    if (!read && new Set(text.match(/(?![box])\p{L}/giu)).size < 2) stray ??= line;
    if (!read) continue;
    if (stray && (read === readPlaintext || /^\d/.test(stray.text))) break;
    refuseDoubtfulStart(read, rest, lines);
    const block = read === readPlaintext && lines.slice(0, number).find((one) => /^#P(\s|$)/.test(one.text));
    return block
      ? { read: readLife105, line: block, isComment: isSkipped }
      : { read, line, isComment: isSkipped };
  }
  if (!stray && content.some(({ raw }) => /[,;\t]/.test(raw))) return table;
  const culprit = stray ?? content[0];
  const cause = `${excerpt(culprit.text)} is not a pattern in any format that is known here`;
  throw doubt(culprit, cause, ...(stray && stray !== content.at(-1) ? [stray.number] : []));
}
