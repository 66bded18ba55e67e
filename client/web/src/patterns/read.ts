// Reads the same formats as the terminal client, and detects the format from the content.

import { decodeText } from "@sdk/patterns/decode";
import { linesOf, type Line } from "@sdk/patterns/lines";
import type { Pattern } from "@sdk/patterns/pattern";
import { readComments } from "@sdk/patterns/rle";
import { axesNamed } from "./columns";
import type { Layout } from "./layout";
import { findOpening } from "./opening";

const MAX_FILE_BYTES = 16 << 20;

/** The layout that numpy's header names. */
function layoutNamed(comments: Line[]): Layout | undefined {
  const axes = comments
    .map(({ text }) => axesNamed(/^# \s*(\w+)[,;\s]+(\w+)$/.exec(text.toLowerCase())?.slice(1) ?? []))
    .findLast(Boolean);
  return axes && (axes.x === 0 ? "xy" : "yx");
}

/** An error names the line and the cause. */
export function readPattern(text: string, layout?: Layout): Pattern {
  const lines = linesOf(text);
  const { read, line, hashIsAlive } = findOpening(lines);
  const comments = lines.slice(0, line.number - 1);
  const { history, ...declared } = readComments(comments);
  const reading = { layout: layout ?? layoutNamed(comments), hashIsAlive, history };
  return { ...declared, ...read([line, ...lines.slice(line.number)], reading) };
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
