export interface Line {
  /** From 1, as in the file. */
  number: number;
  text: string;
  /** With its indentation. */
  raw: string;
}

export const errorAt = (line: Line, cause: string) => new Error(`Line ${line.number}: ${cause}`);

const SPREADSHEET_ERROR = /^#(N\/A|DIV\/0!|VALUE!|REF!|NAME\?|NUM!|NULL!)/;

export const isComment = ({ text }: Line) => /^[#!]/.test(text) && !SPREADSHEET_ERROR.test(text);

export const hasContent = (line: Line) => line.text !== "" && !isComment(line);

const blankOut = (text: string) => text.replace(/[^\n]/g, "");

/** Takes off what forums, mail and viewers wrap a pattern in. Lines keep their numbers. */
export function linesOf(file: string): Line[] {
  let text = file
    .replace(/^\ufeff/, "")
    .replace(/\r\n?/g, "\n")
    .replaceAll("\u00a0", " ");
  const quoted = /\[code\]([^]*?)(?:\[\/code\]|$)/i.exec(text) ?? /```.*(\n[^]*?)(?:```|$)/.exec(text);
  if (quoted) text = blankOut(text.slice(0, quoted.index)) + (quoted[1] ?? "");

  return text
    .replace(/\[\[\s+[A-Za-z][^\]]*\]\]/g, blankOut)
    .replace(/\n$/, "")
    .split("\n")
    .map((line, at) => {
      const raw = line.replace(/^(> ?)+/, "").trimEnd();
      return { number: at + 1, text: raw.trimStart(), raw };
    });
}
