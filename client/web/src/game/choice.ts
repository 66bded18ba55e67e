// The cells that the player has chosen to revive. The choice is kept when the board changes, and all tabs share it.

import { computed, signal } from "@preact/signals";
import { boardHash } from "@sdk/ledger/rows";
import { MAX_CALLS } from "@sdk/ledger/transaction";
import type { Call, Problem, Token } from "@sdk/ledger/types";
import { contains, sameCell, type Board, type Cell } from "@sdk/life/board";
import { api } from "../api";
import { onMade, pendingMove, play } from "../state/moves";
import { stored } from "../state/storage";
import { notify } from "../state/toasts";
import { me } from "../state/wallet";
import { count, number } from "../text";
import type { Frame } from "./frame";

/** One call of the transaction is its `expect`. */
const MAX_CELLS = MAX_CALLS - 1;

const storedChoice = stored("choice");
export const choice = computed(() => JSON.parse(storedChoice.text.value ?? "[]") as Cell[]);
const choose = (cells: Cell[]) => storedChoice.set(JSON.stringify(cells));
export const clearChoice = () => choose([]);

onMade((calls) => {
  const isPaidFor = (cell: Cell) =>
    calls.some((call) => call.call === "give_life" && sameCell(cell, { x: call.col, y: call.row }));
  if (choice.peek().some(isPaidFor)) clearChoice();
});

const findingTokens = signal(false);
/** The choice is locked while its move is pending, so that what is signed is what the board shows. */
export const isChoiceLocked = computed(() => pendingMove("give_life") !== undefined);
export const isGivingLife = computed(() => findingTokens.value || isChoiceLocked.value);
/** Whether to give life even if the board has changed since the preview. */
export const anyBoard = signal(false);

export const revivable = (board: Board, chosen = choice.value) =>
  chosen.filter((cell) => contains(board.rect, cell) && !board.alive(cell.x, cell.y));

export function toggleChoice(board: Board, cell: Cell): void {
  const others = choice.value.filter((other) => !sameCell(other, cell));
  if (isChoiceLocked.value) notify("Your last choice is still pending. Choose again once it is decided.");
  else if (others.length < choice.value.length) choose(others);
  else if (board.alive(cell.x, cell.y)) notify("That cell is alive. Choose a dead one.");
  else if (others.length >= MAX_CELLS) notify(`One move gives life to at most ${MAX_CELLS} cells.`, "error");
  else choose([...others, cell]);
}

function withoutLiveCell(calls: Call[], { code, call }: Problem): Call[] | undefined {
  const rest = calls.filter((_, position) => position !== call);
  return code === "cell_alive" && rest.length > 0 && rest.length < calls.length ? rest : undefined;
}

function outcome(chosen: number, given: number, seen: number, actual: number): string {
  const when = actual > seen ? `${number(actual - seen)} after the one you saw` : "the one you saw";
  const skipped = chosen - given;
  const rest = skipped > 0 ? ` Left out because already alive: ${count(skipped, "cell")}, at no cost.` : "";
  return `You gave life to ${count(given, "cell")} in generation ${number(actual)}, ${when}.${rest}`;
}

async function unusedTokens(account: string | undefined, limit: number): Promise<Token[]> {
  if (!account) return [];
  findingTokens.value = true;
  try {
    return (await api.tokens(account, { unused: true, limit }).load()).items;
  } finally {
    findingTokens.value = false;
  }
}

/** Another device of the account may have used or sent a token since this one picked it. */
async function withOtherTokens(account: string | undefined, calls: Call[]): Promise<Call[]> {
  const picked = calls.flatMap((call) => (call.call === "give_life" ? call.token : []));
  const tokens = (await unusedTokens(account, picked.length)).map(({ token }) => token);
  if (tokens.length < picked.length || tokens.join() === picked.join()) {
    throw new Error(
      "Another device of your account has just used or sent a token that this move needed. Your choice is kept.",
    );
  }
  return calls.map((call) => (call.call === "give_life" ? { ...call, token: Number(tokens.shift()) } : call));
}

/** The move applies only to the previewed board, unless the player has allowed any board. */
export async function confirmChoice({ board, generation }: Frame): Promise<void> {
  if (isGivingLife.value) return;
  const [chosen, cells, guarded, account] = [choice.value, revivable(board), !anyBoard.value, me.value];
  const tokens = await unusedTokens(account, cells.length);
  if (isChoiceLocked.value) return; // Another tab is giving life to the same cells.
  if (choice.value !== chosen || anyBoard.value === guarded || me.value !== account) {
    notify(`Stopped before giving life to ${count(cells.length, "cell")}, because your choice changed.`);
    return;
  }
  const lives = cells.map(({ x, y }, i): Call => {
    const token = tokens[i]?.token;
    if (token === undefined) throw new Error(`You have only ${count(tokens.length, "unused token")}.`);
    return { call: "give_life", token, row: y, col: x };
  });
  const expect: Call = { call: "expect", game: "infinite", generation, board_hash: boardHash(board) };
  const record = await play(guarded ? [expect, ...lives] : lives, async (calls, refusal) => {
    if (["token_used", "not_token_owner"].includes(refusal.code)) return withOtherTokens(account, calls);
    return guarded ? undefined : withoutLiveCell(calls, refusal);
  });
  if (!record || guarded) return;
  const { events } = record;
  notify(outcome(chosen.length, events.length, generation, events[0]?.generation ?? generation));
}
