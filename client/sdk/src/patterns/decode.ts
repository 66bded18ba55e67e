import { errorAt, lineAt } from "./lines.js";

/**
 * Decodes a text file, as `ledger::decode_text` does: UTF-8, or UTF-16 with its byte-order mark. Invalid
 * sequences become U+FFFD, so that a parser can skip them in a comment.
 */
export function decodeText(bytes: Uint8Array): string {
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.subarray(0, 2).join()];
  const text = new TextDecoder(encoding).decode(bytes);
  const nul = text.indexOf("\0");
  if (nul >= 0) {
    const line = lineAt(text.slice(0, nul).split("\n").length, "");
    throw errorAt(line, "this is binary data, not UTF-8 text; save the file as UTF-8");
  }
  // Files that were concatenated have byte-order marks in the middle too.
  return text.replaceAll("\ufeff", "");
}
