// What one field of a table says, taken alone.

import { MAX_SIDE } from "@sdk/life/board";
import { SPREADSHEET_ERROR, type Line } from "@sdk/patterns/lines";
import { DEAD_MARK, NO_MARK } from "./marks";

export interface Field {
  text: string;
  /** A mark is X or TRUE, a drawing is `.X.`, and a bad field is an invalid value such as NaN. */
  kind: "empty" | "number" | "mark" | "drawing" | "word" | "bad";
  /** A number's, up to 2^53. A live mark's is 1. */
  value: number;
  /** A number as `BigInt` takes it. */
  digits?: string;
  /** A number in decimal, with no leading zero and no thousands separator. */
  plain?: boolean;
  /** 4.0 or 1.4e1, which has been through floating point. */
  floating?: boolean;
  /** 1,285,901,477, or the same with points, apostrophes or spaces. */
  grouped?: boolean;
  quoted?: boolean;
  /** In an array, whose rows may span lines. */
  line?: Line;
}

const GROUPED = /^([1-9]\d{0,2}(?:(?:,\d{3})+|(?:\.\d{3})+|(?:[' _]\d{3})+))(?:[.,]00?)?$/;
/** The suffixes are those of C and JavaScript. */
const INTEGER = /^(0x[\da-f]+|0b[01]+|\d+)[uln]*$/i;
const FLOATING = /^(\d+)(?:\.(\d*)|,(\d+))?(?:e([+-]?[0-2]?\d?\d))?$/i;
/** Spreadsheets write true and false in their user's language. */
const LIVE_WORD = /^(t|yes|alive|true|wahr|vrai|vero|verdadei?ro|waar)$/i;
const DEAD_WORD = /^(f|no|dead|false|falsch|faux|falso|onwaar)$/i;
/** Text that was meant as a value, unlike a word, a date or a size such as 5x5. */
const BAD =
  /^[+-]*(nan|n\/?a|<na>|null|none|nil|undefined|inf|infinity|\?|[０-９].*|0x.*|[o01]+|\.?\d([\da-f]*|[^a-z]*([a-z][^a-z]*)?))$/i;
const SIZE_OR_DATE = /^[1-9]\d* ?x ?\d+$|\d[-/:]\d+[-/:]/;

function toNumber(text: string): Partial<Field> | undefined {
  const plain = !/^0[^.,e]/i.test(text);
  const [, integer] = INTEGER.exec(text) ?? [];
  if (integer) return { digits: integer, plain };
  const [, whole, point = "", comma = "", exponent = 0] = FLOATING.exec(text) ?? [];
  const [all, length] = [`${whole}${point}${comma}`, Math.max((whole?.length ?? 0) + Number(exponent), 0)];
  if (whole && !/[^0]/.test(all.slice(length)))
    return { digits: all.slice(0, length).padEnd(length, "0") || "0", plain, floating: true };
  const [, groups] = GROUPED.exec(text) ?? [];
  return groups ? { digits: groups.replace(/\D/g, ""), grouped: true } : undefined;
}

/** Takes the field as it is written. A spreadsheet may put an apostrophe before text. */
export function toField(written: string): Field {
  const unquoted = written.trim().replace(/^"([^]*)"$|^'([^]*?)'?$/, "$1$2");
  const text = unquoted.trim();
  const number = text.length <= MAX_SIDE + 2 && toNumber(text.replace(/^[+-]/, ""));
  if (number) {
    const value = Math.min(Number(number.digits), 2 ** 53) * (text.startsWith("-") ? -1 : 1) || 0;
    return { ...number, text, kind: "number", value, quoted: text !== written.trim() };
  }
  if (text === "") return { text, kind: "empty", value: 0 };
  const isDrawing =
    !/[\p{L}\p{N}=]/u.test(text.replace(/[ox]/gi, "")) && !NO_MARK.test(text.replaceAll(" ", ""));
  // Blanks in a row of marks may be dead cells.
  if (isDrawing && unquoted.includes(" ")) return { text: unquoted, kind: "bad", value: 0 };
  if (DEAD_MARK.test(text) || DEAD_WORD.test(text)) return { text, kind: "mark", value: 0 };
  if (isDrawing && !/^.$/u.test(text)) return { text, kind: "drawing", value: 0 };
  if (isDrawing || LIVE_WORD.test(text)) return { text, kind: "mark", value: 1 };
  const isBad = SPREADSHEET_ERROR.test(text) || (BAD.test(text) && !SIZE_OR_DATE.test(text));
  return { text, kind: isBad ? "bad" : "word", value: 0 };
}

/** A large grid has millions of fields, and few different ones. */
export function fieldMaker(line?: Line): (written: string) => Field {
  const known = new Map<string, Field>();
  return (written) => {
    const field = known.get(written) ?? { ...toField(written), line };
    if (known.size < MAX_SIDE) known.set(written, field);
    return field;
  };
}

export const isEmpty = ({ kind }: Field) => kind === "empty";
export const isFilled = ({ kind }: Field) => kind !== "empty";
export const isNumber = ({ kind }: Field) => kind === "number";
export const isWord = ({ kind }: Field) => kind === "word";
export const isDrawn = ({ kind }: Field) => kind === "mark" || kind === "drawing";
export const isPlain = ({ plain }: Field) => plain === true;
export const isBit = (field: Field) => isPlain(field) && (field.value === 0 || field.value === 1);
export const isBits = ({ text }: Field) => /^[01]+$/.test(text);
/** 255 is a live cell in a picture's pixels. */
export const isCell = (field: Field) => isDrawn(field) || isBit(field) || field.value === 255;
