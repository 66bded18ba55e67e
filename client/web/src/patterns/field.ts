// What one field of a table says, taken alone.

import { MAX_SIDE } from "@sdk/life/board";
import { isSpreadsheetError } from "@sdk/patterns/lines";
import { countMarks, MARKS, type Mark } from "./marks";

/** A whole number, however a person or a program has written it. */
export interface Whole {
  /** As `BigInt` takes them. */
  digits: string;
  negative: boolean;
  /** 1,285,901,477, or the same with points, apostrophes or spaces. */
  grouped?: boolean;
  /** 4.0 or 1.4e1, which has been through floating point. */
  floating?: boolean;
  /** 4.000, which `digits` takes for 4. */
  mayBeThousands?: boolean;
  /** How many digits stand before an exponent, if there is one. */
  precision?: number;
}

export interface Field {
  text: string;
  /** A mark is X or TRUE, a drawing is `.X.`, and a bad field is an invalid value such as NaN. */
  kind: "empty" | "number" | "mark" | "drawing" | "word" | "bad";
  whole?: Whole;
  mark?: Mark;
  /** A number in decimal, with no leading zero and no thousands separator. */
  plain: boolean;
  /** Of a number; not exact past 2^53. */
  value: number;
}

/** A live cell in a picture's pixels. */
export const WHITE = 255;

/** Spreadsheets write true and false in their user's language. */
const LIVE_WORDS = ["true", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar", "t", "yes", "alive"];
const DEAD_WORDS = ["false", "falsch", "faux", "falso", "onwaar", "f", "no", "dead"];

function toWhole(written: string): Whole | undefined {
  const negative = written.startsWith("-");
  // The suffixes are those of C and JavaScript.
  let text = written.replace(/^[+-]/, "").replace(/^(\d+|0x[\da-fA-F]+)[uUlLn]+$/, "$1");
  if (/^(0x[\da-f]+|0b[01]+)$/i.test(text))
    return text.length <= MAX_SIDE + 2 ? { digits: text, negative } : undefined;

  const mayBeThousands = /^[1-9]\d{0,2}[.,]000$/.test(text);
  const [groups] = /^[1-9]\d{0,2}([,.' _])\d{3}(?:\1\d{3})*(?=$|(?!\1)[.,])/.exec(text) ?? [];
  const grouped = groups !== undefined && !mayBeThousands;
  if (grouped) text = groups.replace(/\D/g, "") + text.slice(groups.length);

  const [, integer, fraction = "", exponent] =
    /^(\d+)(?:(?:\.|,(?!$))(\d*))?(?:e([+-]?\d+))?$/i.exec(text) ?? [];
  const shift = Number(exponent ?? 0);
  if (integer === undefined || Math.abs(shift) > 308) return undefined;
  const [all, point] = [integer + fraction, Math.max(integer.length + shift, 0)];
  if (/[^0]/.test(all.slice(point))) return undefined;
  const digits = all.slice(0, point).padEnd(point, "0").replace(/^0+/, "") || "0";
  const precision = exponent === undefined ? undefined : all.length;
  return { digits, negative, grouped, mayBeThousands, floating: text !== integer, precision };
}

/** Whether text that is not a number was meant as a value, unlike a word, a date or a size such as 5x5. */
function isBadValue(written: string): boolean {
  const text = written.replace(/^[+-]+/, "");
  if (
    isSpreadsheetError(written) ||
    /^(nan|n\/?a|<na>|null|none|nil|undefined|inf|infinity|\?)$|^[０-９]/i.test(text)
  )
    return true;
  if (!/^\.?\d/.test(text)) return false;
  if (/^\.?(0x|[\da-f]+$)/i.test(text)) return true;
  const isSize = text.includes("x") && /\d$/.test(text);
  return !isSize && text.replace(/[^-/:]/g, "").length < 2 && text.replace(/[^a-z]/gi, "").length < 2;
}

function classify(text: string): Field {
  const other = { text, plain: false, value: 0 };
  if (text === "") return { ...other, kind: "empty" };
  const whole = toWhole(text);
  if (whole) {
    const size = Math.min(Number(whole.digits), 1e18);
    const plain = !whole.grouped && !/^0[^.,e]/i.test(text);
    return { text, kind: "number", whole, plain, value: whole.negative ? 0 - size : size };
  }
  const name = text.toLowerCase();
  const isWord = LIVE_WORDS.includes(name) || DEAD_WORDS.includes(name);
  const mark = isWord ? { name, alive: LIVE_WORDS.includes(name) } : MARKS.get(text);
  if (mark) return { ...other, kind: "mark", mark };
  return { ...other, kind: countMarks(text) > 0 ? "drawing" : isBadValue(text) ? "bad" : "word" };
}

/** A large grid has millions of these. */
const COMMON_FIELDS = new Map(["", "0", "1", "255", ...MARKS.keys()].map((text) => [text, classify(text)]));

export const toField = (text: string) => COMMON_FIELDS.get(text) ?? classify(text);

export const isEmpty = ({ kind }: Field) => kind === "empty";
export const isFilled = ({ kind }: Field) => kind !== "empty";
export const isNumber = ({ kind }: Field) => kind === "number";
export const isDrawn = ({ kind }: Field) => kind === "mark" || kind === "drawing";
export const isPlain = ({ plain }: Field) => plain;
export const isBit = ({ plain, value }: Field) => plain && (value === 0 || value === 1);
export const isBits = ({ text }: Field) => /^[01]+$/.test(text);

/** Whether a grid could hold it. */
export const isCell = (field: Field) =>
  isEmpty(field) || field.kind === "mark" || isBit(field) || (field.plain && field.value === WHITE);

/** How many cells it holds if it is a whole row, such as `0110` or `.XX.`. Otherwise 0. */
export const packedWidth = (field: Field) => (isBits(field) ? field.text.length : countMarks(field.text));
