// Finds where a file's pattern starts, and in what format.

import {
  errorAt,
  excerpt,
  hasContent,
  isComment,
  isSpreadsheetError,
  lineAt,
  straysIn,
  type Line,
} from "@sdk/patterns/lines";
import { readMcell, readRle, RLE_HEADER } from "@sdk/patterns/rle";
import { isApgcode, readApgcode } from "./apgcode";
import { readJson } from "./json";
import type { Reader } from "./layout";
import { readMacrocell } from "./macrocell";
import { countMarks } from "./marks";
import { readLife105, readLife106, readPlaintext } from "./plaintext";
import { readTable } from "./read-table";
import { looksLikeValues } from "./records";

interface Opening {
  read: Reader;
  line: Line;
  /** See `isComment`. */
  hashIsAlive?: boolean;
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

function looksLikeRle(text: string): boolean {
  const [body = ""] = text.split("!", 1);
  if (body.includes("$")) return !/\s/.test(body) || /^[\dbo.A$\s]+$/.test(body);
  return /^[\dbo]+$/.test(body) && /[bo]/.test(body) && (body !== text || /[\db]o|o[\db]/.test(body));
}

/** Anything may come before a header, since it leaves no doubt where the pattern starts. */
function findHeader(lines: Line[]): Opening | undefined {
  let others = 0;
  for (const line of lines) {
    const [, read] = HEADERS.find(([header]) => header.test(line.text)) ?? [];
    if (read) return { read, line };
    if (hasContent(line) && ((/[$!]/.test(line.text) && looksLikeRle(line.text)) || ++others === MOST_TITLES))
      break;
  }
  return undefined;
}

/** Surely words, such as a title, and not a row of cells with a mistake in it. */
const isProse = (text: string) =>
  !/^[.*]/.test(text) && text.replace(/[^a-z\u3000-\uffff]|[box]/gi, "").length >= 2;

/** Whether the only live cells are drawn with #. Then lines that start with one need not be comments. */
function isDrawnWithHash(lines: Line[]): boolean {
  let hasRows = false;
  for (const { text } of lines) {
    if (isComment(text, true)) continue;
    if (straysIn(text) === "") hasRows ||= text.includes("#");
    else if (!text.includes("#")) {
      const isSize = /^([2-9]|[1-9]\d+)[, ]+\d+$/.test(text);
      if (hasRows || (!isProse(text) && !isSize) || looksLikeValues(text) !== isSize) return false;
    }
  }
  return hasRows;
}

/** A line of # below a comment may be the edge of a banner. It is a row only if it is as wide as the rest. */
function refuseBanner(lines: Line[]): void {
  let followsComment = false;
  for (const line of lines) {
    const { text } = line;
    if (text === "") continue;
    const below = lines[line.number]?.text ?? "";
    const isDoubtful = isComment(below, true) || (followsComment && below.length !== text.length);
    followsComment = isComment(text, true);
    if (followsComment) continue;
    if (/[^#]/.test(text)) return;
    if (isDoubtful)
      throw errorAt(line, `${excerpt(text)} may be a comment or a row of cells. Start comments with !`);
  }
}

/** Whether single marks stand between tabs, as when cells are copied from a spreadsheet. */
const isTabbed = (lines: Line[]) =>
  lines.some(({ raw }) => raw.includes("\t")) &&
  lines.every(({ text }) => text.split(/\t+/).every((cell) => cell !== "." && countMarks(cell) === 1));

function isJsonObject(content: Line[], at: number): boolean {
  const has = (sign: string) => content.slice(at).some(({ text }) => text.includes(sign));
  const [first = "", second = ""] = content.slice(at, at + 2).map(({ text }) => text);
  return /^[[\s]*\{/.test(first + second) && (has(":") || !has(","));
}

/** The format that this line could start. It must not be a comment. */
function apparentFormat({ text }: Line, at: number, content: Line[]): Reader | undefined {
  if (isJsonObject(content, at)) return readJson;
  if (isApgcode(text)) return readApgcode;
  if (looksLikeRle(text)) return readRle;
  if (countMarks(text.replace(/\s/g, "")) === 0) {
    if (/^[.#][^,;|]*$/.test(text) && !isSpreadsheetError(text)) return readPlaintext;
    return looksLikeValues(text) ? readTable : undefined;
  }
  // Above numbers, an x is a column's name.
  const lines = content.slice(at);
  const below = lines[1]?.text ?? "";
  return isTabbed(lines) || (/\d/.test(below) && looksLikeValues(below) && !text.includes("."))
    ? readTable
    : readPlaintext;
}

export function findOpening(lines: Line[]): Opening {
  const header = findHeader(lines);
  if (header) return header;
  const hashIsAlive = isDrawnWithHash(lines);
  if (hashIsAlive) refuseBanner(lines);

  const written = lines.filter(({ raw, text }) => /[^ ]/.test(raw) && !isComment(text, hashIsAlive));
  const content = written.filter(({ text }) => text !== "");
  const [firstText] = written;
  if (!firstText || content.length === 0)
    throw errorAt(lineAt(lines.length, ""), "there is no pattern: the file is empty, or holds only comments");

  let read: Reader | undefined;
  let unlikeTitle: Line | undefined;
  let titles = 0;
  const line = content.find((candidate, at) => {
    const isUnderline =
      /^[-=]+$/.test(candidate.text) && candidate.text.length === content[at - 1]?.text.length;
    if (/^[,;\s]*$/.test(candidate.text) || isUnderline) return false;
    read = apparentFormat(candidate, at, content);
    if (!read && !isProse(candidate.text)) unlikeTitle ??= candidate;
    return read ?? ++titles === MOST_TITLES;
  });
  // A table has titles, headers and empty rows of its own to tell apart.
  if (
    read === readTable ||
    (!read && lines.slice(firstText.number - 1).some(({ raw }) => /[,;\t]/.test(raw)))
  )
    return { read: readTable, line: firstText, hashIsAlive };

  if (read && line && (!unlikeTitle || (read !== readPlaintext && !/^\d/.test(unlikeTitle.text)))) {
    const block =
      read === readPlaintext && lines.slice(0, line.number).find(({ text }) => text.startsWith("#P"));
    return block ? { read: readLife105, line: block } : { read, line, hashIsAlive };
  }
  const culprit = unlikeTitle ?? firstText;
  const formats = "RLE, plaintext, Life 1.05 or 1.06, macrocell, an apgcode, a grid or row integers";
  throw errorAt(culprit, `${excerpt(culprit.text)} is not a pattern; expected ${formats}`);
}
