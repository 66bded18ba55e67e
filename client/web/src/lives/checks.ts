// The checks that prove who gave which cells life, and what became of them.
import { boardHash } from "@sdk/ledger/rows";
import { hasLine } from "@sdk/ledger/transaction";
import type { Life, Revival } from "@sdk/ledger/types";
import { LIFE, ruleText } from "@sdk/life/rule";
import { cellOf } from "../game/frame";
import { number } from "../text";
import { gameCheck, makes, rangeChecks, UNPROVABLE, type Check, type Range } from "../trust/checks";
import { incomplete } from "../trust/lists";
import { realUntil, type Futures } from "./futures";

/** While a range still grows, only its last piece is read again. */
const RANGE_PIECE = 16;

const factsOf = ({ by, token, row, col, generation }: Revival) =>
  JSON.stringify([`sender ${by}`, `give_life ${token} ${row} ${col}`, generation]);

/** An entry's revivals, in the form of `factsOf`. Each `give_life` call has one `revived` event, in the same order. */
function revivalsIn(text: string) {
  const linesOf = (word: string) => text.split("\n").filter((line) => line.startsWith(`${word} `));
  const [[sender], calls] = [linesOf("sender"), linesOf("give_life")];
  return linesOf("revived").map((event, i) => {
    const [, generation, hash] = event.split(" ");
    return { facts: JSON.stringify([sender, calls[i], Number(generation)]), hash };
  });
}

/** Proves that an entry holds these revivals. */
export function giverCheck(entry: number, revivals: Revival[]): Check {
  const shown = revivals.map(factsOf);
  return {
    key: ["giver", entry, shown].join(),
    what: `who gave life in entry ${number(entry)}`,
    entry: String(entry),
    holds: (text) => {
      const logged = revivalsIn(text).map(({ facts }) => facts);
      return shown.every((facts) => logged.includes(facts));
    },
  };
}

/** The board after the first revival is in the log, so it also proves the board before. */
export function moveCheck({ entry, time, revivals }: Life, { before, stages }: Futures): Check {
  const shown = JSON.stringify(
    revivals.map((revival, i) => ({ facts: factsOf(revival), hash: boardHash(stages[i]?.board ?? before) })),
  );
  const wasDead = !before.alive(revivals[0].col, revivals[0].row);
  return {
    key: ["life", entry, time, wasDead, shown].join(),
    what: `the life given in entry ${number(entry)}`,
    entry: String(entry),
    holds: (text) => wasDead && hasLine(text, `time ${time}`) && JSON.stringify(revivalsIn(text)) === shown,
  };
}

/**
 * Proves that the real board is the one worked out here, when life was next given or else now. That reveals every
 * hidden revival that left a trace, however many entries lie between.
 */
export function outcomeChecks(life: Life, { withCells }: Futures): Check[] {
  const [generation, next] = [realUntil(life), life.next_revival];
  const what = `what followed entry ${number(life.entry)}`;
  if (generation > withCells.knownTo)
    return next ? [giverCheck(next.entry, [next]), UNPROVABLE] : [UNPROVABLE];

  const board = withCells.boardAt(generation);
  if (next) {
    const shown = JSON.stringify({ facts: factsOf(next), hash: boardHash(board.with([cellOf(next)])) });
    const wasDead = !board.alive(next.col, next.row);
    const holds = (text: string) => wasDead && JSON.stringify(revivalsIn(text)[0]) === shown;
    return [{ key: [what, next.entry, wasDead, shown].join(), what, entry: String(next.entry), holds }];
  }
  const isNewest = gameCheck({ game: "infinite", owner: null, rule: ruleText(LIFE), generation }, board);
  if (generation === withCells.first) return [isNewest];
  // On a busy board no seal may be made at this generation, but its entry is always there.
  const holds = (text: string) => makes(text, "infinite", generation, board);
  return [isNewest, { key: [what, isNewest.key].join(), what, entry: `infinite:${generation}`, holds }];
}

/** Proves that nobody gave life in between, not even to a cell that left no trace. */
export function nothingBetweenChecks({ entry, next_revival: next, size }: Life): Check[] {
  const [list, end] = ["the moves that gave life", next?.entry ?? size];
  const check = { ...incomplete(list), key: list, holds: (text: string) => revivalsIn(text).length === 0 };
  const whole = rangeChecks([[entry + 1, end - 1]], check);
  if (whole.includes(UNPROVABLE)) return whole;
  const pieces: Range[] = [];
  for (let from = entry + 1; from < end; from += RANGE_PIECE)
    pieces.push([from, Math.min(from + RANGE_PIECE, end) - 1]);
  return rangeChecks(pieces, check);
}
