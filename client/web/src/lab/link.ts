// A draft as one line of RLE, which fits in a link's fragment and so is never sent to the node.

import type { Board } from "../life/board";
import { LIFE, ruleText, type Rule } from "../life/rule";
import { place } from "../patterns/pattern";
import { readPattern } from "../patterns/read";
import { runsOf } from "../patterns/rle";

export interface Draft {
  board: Board;
  rule: Rule;
}

export function encodeDraft({ board, rule }: Draft): string {
  const { width, height } = board;
  // The closing `!` is left off, since chat programs take it for the end of a sentence.
  return `x=${width},y=${height},rule=${ruleText(rule)}:T${width},${height}+${runsOf(board).join("").slice(0, -1)}`;
}

export function decodeDraft(fragment: string): Draft {
  const pattern = readPattern(decodeURIComponent(fragment).replace("+", "\n"));
  return { board: place(pattern), rule: pattern.rule ?? LIFE };
}

export const draftLink = (draft: Draft) => `/lab#${encodeDraft(draft)}`;
