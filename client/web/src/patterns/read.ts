// Reads the same formats as the terminal client, and detects the format from the content.

import { axesNamed } from "./columns";
import { decodeText } from "./decode";
import type { Layout, Reading } from "./layout";
import { errorAt, linesOf, type Line } from "./lines";
import { findOpening } from "./opening";
import type { Pattern } from "./pattern";
import { ruleAt } from "./rle";

const MAX_FILE_BYTES = 16 << 20;

function readComments(lines: Line[]) {
  const declared: Pick<Pattern, "origin" | "rule" | "torus"> & Reading = {};
  for (const line of lines) {
    const [, x, y] = /^#CXRLE.*Pos\s*=\s*(-?\d+)\s*,\s*(-?\d+)/.exec(line.text) ?? [];
    if (x !== undefined) declared.origin = { x: Number(x), y: Number(y) };
    else if (/^#CXRLE.*Pos/.test(line.text))
      throw errorAt(line, "the position should be two whole numbers, as in Pos=-16,-16");
    // The header that numpy writes.
    const axes = axesNamed(/^# \s*(\w+)[,;\s]+(\w+)$/.exec(line.text.toLowerCase())?.slice(1) ?? []);
    if (axes) declared.layout = axes.x === 0 ? "xy" : "yx";
    // Without a slash, #R is RLE's old mark for a position.
    const [, rule] =
      /^#(?:r|R(?=.*\/)) (.+)/.exec(line.text) ?? /^!rule:(?=.*[/,])\s*(\S+)/i.exec(line.text) ?? [];
    if (rule) Object.assign(declared, ruleAt(line, rule), { history: /history/i.test(rule) });
  }
  return declared;
}

/** An error names the line and the cause. */
export function readPattern(text: string, layout?: Layout): Pattern {
  const lines = linesOf(text);
  const { read, line, hashIsAlive } = findOpening(lines);
  const { history, layout: named, ...declared } = readComments(lines.slice(0, line.number - 1));
  return {
    ...declared,
    ...read([line, ...lines.slice(line.number)], { layout: layout ?? named, hashIsAlive, history }),
  };
}

/** Reads a file's text, and unpacks it first if it is gzipped. */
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
  return decodeText(new Uint8Array(await new Blob(chunks).arrayBuffer()));
}
