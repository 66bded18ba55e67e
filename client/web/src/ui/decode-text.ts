/** Decodes UTF-8, or UTF-16 that has a byte-order mark. The decoder drops the mark. */
export function decodeText(bytes: Uint8Array): string {
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.subarray(0, 2).join()];
  const text = new TextDecoder(encoding).decode(bytes);
  if (text.includes("\0")) throw new Error("That file is not text that can be read here. Save it as UTF-8.");
  return text;
}
