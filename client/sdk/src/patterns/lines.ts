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
export const excerpt = (text: string) =>
  `'${printable(text.slice(0, 40).replaceAll("\t", " "))}${text.length > 40 ? "..." : ""}'`;

/** `#DIV/0!` and its like, in any language. */
export const SPREADSHEET_ERROR = /^#(N\/[AD]|NV|[^a-z,;|\s]{3,}[!?])([,;|\s]|$)/;

export const isComment = (text: string) => /^[#!]/.test(text) && !SPREADSHEET_ERROR.test(text);

export const hasContent = ({ text }: Line) => text !== "" && !isComment(text);

/** Normalises line ends and typographic characters, and removes what quotes a line in a mail or a forum. */
export const plainText = (file: string) =>
  file
    .replace(/\r\r\n|\r\n?|[\u0085\u2028\u2029]/g, "\n")
    .replace(/[\p{Zs}\v\f]/gu, " ")
    .replace(/\u200b|\u00ad|\ufe0f|\ufeff/g, "")
    .replaceAll("\x1a", "")
    .replaceAll("\u2212", "-")
    .replaceAll("\u2019", "'")
    .replaceAll("\u2026", "...")
    .replace(/^[ \t>]*code:[ \t]*(?:select all)?|^[ \t]*>(?: *>)*/gim, "");

const CODE_BLOCK =
  /(\[code[^\]\n]{0,40}\]|<pre[^>\n]{0,200}>|(?:```|~~~)(?:[^\n=$!#`]*\n)?)([^]*?)(?:\[\/code\]|<\/pre>|```|~~~|$)/i;

/** Keeps the first code block, unless it is empty, or starts in a comment or after a pattern's closing `!`. */
function codeIn(text: string): string {
  const block = CODE_BLOCK.exec(text);
  const [, tag = "", code] = block ?? [];
  const above = text.slice(0, block?.index);
  const isComment = /^\s*[#!]/.test(above.slice(above.lastIndexOf("\n") + 1));
  if (!code?.trim() || isComment || /^[^#!\n$]*\$[^!\n]*! *\n/m.test(above)) return text;
  return (above + tag).replace(/[^\n]/g, "") + code;
}

/** The lines of a plain text, or of its code block. Each has its number in the file. */
export const linesOf = (text: string): Line[] =>
  codeIn(text)
    .replace(/\n$/, "")
    .split("\n")
    .map((raw, at) => lineAt(at + 1, raw));
