import { printable } from "../text.js";

export interface Line {
  /** From 1, as in the file. */
  number: number;
  text: string;
  /** With the blanks around it. */
  raw: string;
}

export const lineAt = (number: number, raw: string): Line => ({ number, text: raw.trim(), raw });

/** Adds advice if the line is in an unsupported encoding. */
export function errorAt({ number, raw }: Line, cause: string): Error {
  const advice = raw.includes("\ufffd") ? " This line is not UTF-8 text; save the file as UTF-8." : "";
  return new Error(`Line ${number}: ${cause}.${advice}`);
}

/** The start of a text, for a message. */
export const excerpt = (text: string) => `'${printable(text.slice(0, 40))}${text.length > 40 ? "..." : ""}'`;

/** `#DIV/0!` and its like, in any language. */
export const isSpreadsheetError = (text: string) =>
  /^#(N\/[AD]|NV|[^a-z,;|\s]{3,}[!?])([,;|\s]|$)/.test(text);

/** The characters of a line that cannot be in a row drawn with `#`. */
export const straysIn = (text: string) => text.replace(/[#.\-_,;|[\](){}"'\s]/g, "");

/** Where `#` draws live cells, a line that starts with one may be a row, even with one wrong mark in it. */
export function isComment(text: string, hashIsAlive = false): boolean {
  if (!text.startsWith("#")) return text.startsWith("!");
  if (!hashIsAlive) return !isSpreadsheetError(text);
  const strays = straysIn(text).length;
  return strays > 1 || (strays === 1 && (text.length < 3 || text.includes(" ")));
}

/** Removes a trailing comment that starts with `#` or `//`. */
export function withoutRemark(line: Line): Line {
  const at = line.raw.search(/ # | \/\//);
  const remark = at < 0 ? "" : line.raw.slice(at);
  return /[a-z]/i.test(remark) && !remark.includes('"') ? lineAt(line.number, line.raw.slice(0, at)) : line;
}

export const hasContent = ({ text }: Line) => text !== "" && !isComment(text);

const blankOut = (text: string) => text.replace(/[^\n]/g, " ");

const CODE_BLOCKS = [
  /(\[code[^\]]*\])([^]*?)(?:\[\/code\]|$)/i,
  /(<pre[^>]*>)([^]*?)(?:<\/pre>|$)/,
  /(```(?:[^\n=$!#`]*(?=\n))?)([^]*?)(?:```|$)/,
  /(~~~(?:[^\n=$!#~]*(?=\n))?)([^]*?)(?:~~~|$)/,
];

/** Keeps the first code block, but ignores one that starts in a comment or after a pattern's closing `!`. */
function codeIn(text: string): string {
  for (const block of CODE_BLOCKS) {
    const found = block.exec(text);
    if (!found) continue;
    const above = text
      .slice(0, found.index)
      .split("\n")
      .map((line) => line.trim());
    const endsPattern = (line: string) => !/^[#!]/.test(line) && line.includes("$") && line.endsWith("!");
    if (/^[#!]/.test(above.at(-1) ?? "") || above.slice(0, -1).some(endsPattern)) continue;
    return blankOut(text.slice(0, found.index) + (found[1] ?? "")) + (found[2] ?? "");
  }
  return text;
}

/** Removes the markup that forums, mail and viewers put around a pattern. Line numbers are preserved. */
export function linesOf(file: string): Line[] {
  const text = file
    .replace(/\r\r\n|\r\n?|[\u0085\u2028]/g, "\n")
    .replace(/[\u00a0\u202f]/g, " ")
    .replace(/[\u200b\u00ad]/g, "")
    .replaceAll("\x1a", "")
    .replaceAll("\u2212", "-")
    .replaceAll("\u2019", "'")
    .replaceAll("\u2026", "...")
    .replace(
      /^([ \t]*)([> ]*code:[ \t]*(?:select all)?|>[> ]*)/gim,
      (_, indent: string, prefix: string) => indent + blankOut(prefix),
    );
  return codeIn(text)
    .replace(/\n$/, "")
    .split("\n")
    .map((raw, at) => lineAt(at + 1, raw));
}
