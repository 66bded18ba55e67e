/** How other kinds of file start, with one character for each byte. Some would pass for a table. */
const SIGNATURES: [RegExp, string][] = [
  [/^\x89PNG/, "a PNG picture"],
  [/^GIF8[79]a/, "a GIF picture"],
  [/^\xff\xd8\xff/, "a JPEG picture"],
  [/^BM[^]{4}\0{4}/, "a BMP picture"],
  [/^(II\*\0|MM\0\*)/, "a TIFF picture"],
  [/^RIFF[^]{4}WEBP/, "a WebP picture"],
  [/^P[14](\s+(#.*\n\s*)*[1-9]\d*){2}\s/, "a PBM picture"],
  [/^P[25](\s+(#.*\n\s*)*[1-9]\d*){3}\s/, "a PGM picture"],
  [/^P[36](\s+(#.*\n\s*)*[1-9]\d*){3}\s/, "a PPM picture"],
  [/#define \w+_width[^]*_bits\[/, "an XBM picture"],
  [/^\/\* XPM/, "an XPM picture"],
  [/^(<\?xml[^]*)?<svg/, "an SVG picture"],
  [/^%PDF/, "a PDF document"],
  [/^\{\\rtf/, "an RTF document"],
  [/^PK[^\s\P{Cc}]{2}/u, "a ZIP archive, such as a spreadsheet"],
  [/^\xd0\xcf/, "an Office document"],
  [/^\x93NUMPY/, "a NumPy file"],
  [/^%%MatrixMarket/, "a Matrix Market file"],
];

export function refuseOtherFormats(start: string): void {
  const [, name] = SIGNATURES.find(([signature]) => signature.test(start.trimStart().slice(0, 1000))) ?? [];
  if (name)
    throw new Error(
      `This is ${name}, which is not a pattern format. Save the cells as RLE, plaintext or CSV.`,
    );
}
