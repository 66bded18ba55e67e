// One generation as it is shown, with the checks that prove it.
import { signal } from "@preact/signals";
import { boardHash, boardOf, firstGeneration } from "@sdk/ledger/rows";
import { hasLine } from "@sdk/ledger/transaction";
import type { GameId, Generation, Revival } from "@sdk/ledger/types";
import type { Board, Cell } from "@sdk/life/board";
import { ruleText, type Rule } from "@sdk/life/rule";
import { step } from "@sdk/life/step";
import { gameName, number } from "../text";
import { makes, rangeChecks, type Check } from "../trust/checks";

export const stepsChecked = signal(0);

export const cellOf = ({ row, col }: Pick<Revival, "row" | "col">): Cell => ({ x: col, y: row });

export interface Frame {
  generation: number;
  board: Board;
  /** The board before, where it is known. */
  previous?: Board;
  revived: Cell[];
  /** Who revived those cells. `checks` does not prove that, but `RevivedBy` does. */
  revivals: Revival[];
  evolvedBy: string | null;
  entry: number;
  checks: Check[];
}

/** Given the previous generation and the rule, it also checks that this board is one step after that one. */
export function frameOf(game: GameId, served: Generation, before?: Generation, rule?: Rule): Frame {
  const { generation, entry, evolved_by: evolvedBy } = served;
  const board = boardOf(served.rows);
  const previous = before?.generation === generation - 1 ? boardOf(before.rows) : undefined;
  const revived = served.revived.map(cellOf);
  const evolved = board.with(revived, false);

  const what = `generation ${number(generation)} of ${gameName(game)}`;
  const said = [what, boardHash(evolved), entry, evolvedBy].join();
  const isSender = (text: string) =>
    generation > firstGeneration(game) ? hasLine(text, `sender ${String(evolvedBy)}`) : !evolvedBy;
  const checks: Check[] = [
    {
      key: said,
      what,
      entry: String(entry),
      holds: (text) => makes(text, game, generation, evolved) && isSender(text),
    },
  ];

  const lastRevival = served.revived.at(-1);
  if (lastRevival) {
    const line = `revived ${generation} ${boardHash(board)}`;
    const fits = game === "infinite" && evolved.population() + revived.length === board.population();
    const holds = (text: string) => fits && hasLine(text, line);
    checks.push({
      key: [said, line, fits, lastRevival.entry].join(),
      what,
      entry: String(lastRevival.entry),
      holds,
    });
  }
  if (previous && rule) {
    checks.push({
      key: [said, boardHash(previous), ruleText(rule)].join(),
      what,
      alarmText: `Generation ${number(generation)} of ${gameName(game)} does not follow the rule.`,
      entry: String(entry),
      holds: () => step(previous, rule).equals(evolved),
      onDecided: (isTrue) => (stepsChecked.value += Number(isTrue)),
    });
  }
  const revivals = served.revived.map((revival) => ({ ...revival, generation }));
  return { generation, board, previous, revived, revivals, evolvedBy, entry, checks };
}

/**
 * A generation that has a next one, and so must show all of its revived cells. Checking the next step reveals most
 * missing cells. A cell that dies without any effect shows only in the entries before that step.
 */
export function pastFrameOf(
  game: GameId,
  [before, served, after]: [Generation | undefined, Generation, Generation],
  rule: Rule,
): Frame {
  const frame = frameOf(game, served, before, rule);
  const checks = [...frame.checks, ...frameOf(game, after, served, rule).checks];
  const { generation, board } = frame;
  // Only Infinite takes revivals, and no token exists in its first generation.
  if (game !== "infinite" || generation === firstGeneration(game)) return { ...frame, checks };

  const start = `revived ${generation} `;
  const line = start + boardHash(board);
  const from = Math.min(served.revived.at(-1)?.entry ?? served.entry, after.entry);
  const isFinal = rangeChecks([[from, after.entry]], {
    key: `last ${line}`,
    what: `generation ${number(generation)} of Infinite`,
    holds: (text) => (text.split("\n").findLast((each) => each.startsWith(start)) ?? line) === line,
  });
  return { ...frame, checks: [...checks, ...isFinal] };
}
