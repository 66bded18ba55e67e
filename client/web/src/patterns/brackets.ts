// Arrays as JSON, Python, numpy, MATLAB or C writes them.

import { errorAt, excerpt, hasContent, isComment, type Line } from "@sdk/patterns/lines";

/** The values of one inner array, or of the only one, on the lines that they came from. */
export type Bracketed = Line[];

const countOf = (text: string, others: RegExp) => text.replace(others, "").length;

/** A table may have brackets in its title or its remarks, but its lines of values start outside them. */
function isArray(lines: Line[]): boolean {
  let [depth, began, last] = [0, false, ""];
  if (!lines.some(({ text }) => /[[({]/.test(text))) return false;
  for (const { text } of lines.filter(hasContent)) {
    if (depth === 0 && /^[\d,]/.test(text) && !text.endsWith(":")) return false;
    began ||= /^[[({]|=/.test(text);
    depth += countOf(text, /[^[({]/g) - countOf(text, /[^\])}]/g);
    last = text;
  }
  return depth > 0 ? began : /[\])}][,;\s]*$/.test(last);
}

class Unwrapper {
  rows: Bracketed[] = [];
  depth = 0;
  /** What follows is such as numpy's `dtype=uint8`. */
  isOver = false;
  /** Since the last opening bracket, if no closing one has come. */
  #row?: Bracketed;
  #hasValues = false;
  /** An array of rows has been closed. */
  #isComplete = false;

  read(line: Line): void {
    let hasWords = false;
    // `(32) [` and `Out[7]:` hold no value, and `int64(4)` is no array.
    const text = line.text
      .replaceAll("'", '"')
      .replaceAll("\t", " ")
      .replace(/\(\d+\)(?= *[[{])|\[\d+\](?= *[{:])/g, "")
      .replace(/(?<=[[({, ]|^)[a-z][\w.]*\((\d+)\)/gi, (call, value: string, at: number) =>
        at > 0 || this.depth > 0 ? value : call,
      );
    for (const piece of text.split(/([[\](){}])/)) {
      if (/^[[({]$/.test(piece)) this.#open(line);
      else if (/^[\])}]$/.test(piece) && this.depth > 0) this.#close(line);
      else if (this.depth > 0) this.#take(line, piece);
      else if (/[a-z=]/i.test(piece)) hasWords = this.#startAfresh(line);
      if (this.isOver) return;
    }
    if (hasWords && this.depth === 0 && !this.#hasValues) this.#startAfresh(line);
  }

  #take(line: Line, text: string): void {
    this.isOver = text.includes("=") && this.rows.length > 0;
    if (this.isOver) return;
    if (this.#row) this.#row.push({ ...line, text: text.trim(), raw: text });
    else refuseValues(line, text);
  }

  /** Brackets so far were those of a title or a declaration, as in `int board[3][3] =`. */
  #startAfresh(line: Line): true {
    if (this.#hasValues) throw errorAt(line, "there is other text after the array; give only the array");
    [this.rows, this.#isComplete] = [[], false];
    return true;
  }

  #open(line: Line): void {
    for (const { text } of this.#row ?? []) refuseValues(line, text);
    this.#row = [];
    this.depth++;
  }

  #close(line: Line): void {
    const row = this.#row;
    this.#row = undefined;
    this.depth--;
    if (row && this.#isComplete) throw errorAt(line, "the array holds more than one board; give only one");
    this.#isComplete ||= !row;
    if (!row) return;
    const text = row
      .map(({ raw }) => raw)
      .join("\n")
      .trim();
    this.#hasValues ||= this.depth > 0 || (/^[^a-z]/i.test(text) && /[, ]/.test(text));
    this.rows.push(row);
  }
}

function refuseValues(line: Line, between: string): void {
  const value = between.split(/[,;\s]+/).find((word) => /^[^a-z]/i.test(word));
  if (value) throw errorAt(line, `${excerpt(value)} stands between the array's rows`);
}

/** Nothing if the text is no array. */
export function withoutBrackets(lines: Line[]): Bracketed[] | undefined {
  if (!isArray(lines)) return undefined;
  const array = new Unwrapper();
  for (const line of lines) {
    if (!isComment(line.text) && !line.text.startsWith("//")) array.read(line);
    if (array.isOver) break;
    if (line === lines.at(-1) && array.depth > 0)
      throw errorAt(line, "the array is cut short: a bracket is not closed");
  }
  return array.rows;
}
