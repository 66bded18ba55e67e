// Tells a pattern's format by its content.

import { quote } from "../text";
import { errorAt, hasContent, linesOf, type Line } from "./lines";
import { isMostlyNumbers, readNumbers } from "./numbers";
import type { Pattern } from "./pattern";
import { readPlaintext } from "./plaintext";
import { readRle, RLE_HEADER, ruleAt } from "./rle";

const MAX_FILE_BYTES = 16 << 20;

const CLI_ONLY_FORMATS: [name: string, start: RegExp][] = [
  ["Life 1.05 or 1.06", /^#life 1\.0[56]/i],
  ["macrocell", /^\[m2\]/i],
  ["an apgcode", /^x[spq]\d+_\S+$/],
];

function readerFor({ text }: Line): ((first: Line, rest: Line[]) => Pattern) | undefined {
  const [cells = ""] = text.split("!");
  const hasRows = cells.includes("$") && (!/\s/.test(cells) || /^[\dbo.A$\s]+$/.test(cells));
  const isOneRow =
    /^[\dbo]+$/.test(cells) && /[bo]/.test(cells) && (cells !== text || /[\db]o|o[\db]/.test(cells));
  if (RLE_HEADER.test(text) || hasRows || isOneRow) return readRle;
  if (/^\.|^[.Oo*\s]+$/.test(text)) return (first, rest) => readPlaintext([first, ...rest]);
  return isMostlyNumbers(text) ? readNumbers : undefined;
}

/** Surely words, such as a title, and not a row of cells with a mistake in it. */
const isProse = ({ text }: Line) => !/^[.*]/.test(text) && text.replace(/[^a-z]|[box]/gi, "").length >= 3;

function readComments(lines: Line[]): Pattern {
  const pattern: Pattern = {};
  for (const line of lines) {
    const [, x, y] = /^#CXRLE.*Pos\s*=\s*(-?\d+)\s*,\s*(-?\d+)/.exec(line.text) ?? [];
    if (x !== undefined) pattern.origin = { x: Number(x), y: Number(y) };
    const rule =
      /^#r (.+)/.exec(line.text) ?? /^(?:#R |!rule:\s*)(\S*[/,]\S*[/:A-Z]\S*|\S*\/\S*)/i.exec(line.text);
    if (rule?.[1]) Object.assign(pattern, ruleAt(line, rule[1]));
  }
  return pattern;
}

/** Reads RLE, plaintext, a numeric grid or row integers. An error names the line and the cause. */
export function readPattern(text: string): Pattern {
  const lines = linesOf(text);
  for (const [name, start] of CLI_ONLY_FORMATS) {
    const line = lines.find(({ text }) => start.test(text));
    if (line) throw errorAt(line, `this is ${name}. Convert it first: lifeledger run FILE --format rle`);
  }

  const content = lines.filter(hasContent);
  const first =
    content.find(({ text }) => RLE_HEADER.test(text)) ??
    content.find((line) => readerFor(line) ?? !isProse(line)) ??
    content[0];
  if (!first) throw new Error(`Line ${lines.length}: the file is empty, or holds only comments.`);

  const read = readerFor(first);
  if (!read) {
    throw errorAt(
      first,
      `${quote(first.text)} is not a pattern. Use RLE, plaintext, a numeric grid or row integers.`,
    );
  }
  return { ...readComments(lines.slice(0, first.number)), ...read(first, lines.slice(first.number)) };
}

/** A file's text, whether it is gzipped, UTF-16 or UTF-8. */
export async function textOf(file: Blob): Promise<string> {
  const [first, second] = new Uint8Array(await file.slice(0, 2).arrayBuffer());
  const gzipped = first === 0x1f && second === 0x8b;
  const reader = (
    gzipped ? file.stream().pipeThrough(new DecompressionStream("gzip")) : file.stream()
  ).getReader();
  const damaged = () => Promise.reject(new Error("The file is damaged, or cannot be read."));

  const chunks: BlobPart[] = [];
  for (let size = 0, chunk; !(chunk = await reader.read().catch(damaged)).done; chunks.push(chunk.value)) {
    size += chunk.value.length;
    if (size > MAX_FILE_BYTES)
      throw new Error(`The file is larger than the limit of ${MAX_FILE_BYTES >> 20} MiB.`);
  }
  const bytes = new Uint8Array(await new Blob(chunks).arrayBuffer());
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.subarray(0, 2).join()];
  return new TextDecoder(encoding).decode(bytes);
}
