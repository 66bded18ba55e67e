// Reads the same formats as the terminal client, and detects the format from the content.

import { decodeText } from "@sdk/patterns/decode";
import { linesOf, plainText, type Line } from "@sdk/patterns/lines";
import { upToNextHeader, warnOfOthers } from "@sdk/patterns/other-patterns";
import type { Pattern } from "@sdk/patterns/pattern";
import { readComments, ruleAt, type Declared } from "@sdk/patterns/rle";
import { orUndefined } from "@sdk/errors";
import { messageOf } from "../text";
import type { Choices } from "./layout";
import { findOpening } from "./opening";
import { refuseOtherFormats } from "./signatures";

const MAX_FILE_BYTES = 16 << 20;

/** A rule that is overridden need not be supported, but its torus still counts. */
function tryRule(line: Line, text: string, isOverridden?: boolean): Declared {
  try {
    return ruleAt(line, text);
  } catch (error) {
    if (isOverridden) return { torus: orUndefined(() => ruleAt(line, text.replace(/^[^:]*/, "Life")).torus) };
    throw new Error(`${messageOf(error)} To use the cells anyway, tick “Keep the lab’s rule”.`);
  }
}

/** An error names the line and the cause. */
export function readPattern(written: string, { layout, skipLines = 0, hasOwnRule }: Choices = {}): Pattern {
  const text = plainText(written).split("\n").fill("", 0, skipLines).join("\n");
  if (skipLines > 0 && !text.trim()) throw new Error(`Nothing is left after the first ${skipLines} lines.`);
  const file = linesOf(text);
  refuseOtherFormats(file.map(({ raw }) => `${raw}\n`).join(""));
  const { read, line, note = Infinity, isComment } = findOpening(file);
  const readRule = (at: Line, rule: string) => tryRule(at, rule, hasOwnRule);
  const declared = readComments(file.slice(0, line.number - 1), readRule);
  const lines = upToNextHeader([line, ...file.slice(line.number, note - 1)]);
  const { warnings = [], ...pattern } = read(lines, { ...declared, layout, file, isComment, readRule });
  const others = warnOfOthers(text, line.number, pattern.lastLine ?? line.number + lines.length - 1);
  if (note < Infinity) pattern.readAs += ", above a note";
  return { ...declared, ...pattern, warnings: [...warnings, ...others] };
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
  const bytes = new Uint8Array(await new Blob(chunks).arrayBuffer());
  if (bytes.includes(0)) refuseOtherFormats(String.fromCharCode(...bytes.subarray(0, 1000)));
  return decodeText(bytes);
}
