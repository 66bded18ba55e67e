// Pays for the chosen cells.

import { computed, signal } from "@preact/signals";
import { isRefusal } from "@sdk/ledger/http";
import { boardHash } from "@sdk/ledger/rows";
import type { Call, Problem, Token } from "@sdk/ledger/types";
import type { Amend } from "@sdk/session/submit";
import { api } from "../api";
import { REFUSAL_MESSAGES } from "../messages";
import { dismiss, movesOf, playOrThrow } from "../state/moves";
import { stored } from "../state/storage";
import { notify } from "../state/toasts";
import { me } from "../state/wallet";
import { count, number } from "../text";
import { choice, isChoiceLocked, revivable } from "./choice";
import type { Frame } from "./frame";

const storedAnyBoard = stored("any-board");
/** Whether to give life even if the board has changed since the preview. */
export const anyBoard = computed(() => storedAnyBoard.text.value !== undefined);
export const allowAnyBoard = (isAllowed: boolean) => storedAnyBoard.set(isAllowed ? "yes" : undefined);

const findingTokens = signal(false);
export const isGivingLife = computed(() => findingTokens.value || isChoiceLocked.value);

/** The tries at the present choice that were refused because the board had moved on. */
export const outrunMoves = computed(() =>
  movesOf("give_life").filter(({ failure }) => failure === REFUSAL_MESSAGES.stale_board),
);

/** The player's last give-life in this tab, until they choose again. */
export const lastGiven = signal<{ entry: number; words: string } | undefined>(undefined);

choice.subscribe((cells) => {
  outrunMoves.peek().forEach(dismiss);
  if (cells.length > 0) lastGiven.value = undefined;
});

function withoutLiveCell(calls: Call[], { code, call }: Problem): Call[] | undefined {
  const rest = calls.filter((_, position) => position !== call);
  return code === "cell_alive" && rest.length > 0 && rest.length < calls.length ? rest : undefined;
}

function describeGift(chosen: number, given: number, seen: number, actual: number): string {
  const gift = `You gave life to ${count(given, "cell")}`;
  const when = ` in generation ${number(actual)}, ${number(actual - seen)} after the one you saw`;
  const rest = ` Left out because already alive: ${count(chosen - given, "cell")}, at no cost.`;
  return `${gift}${actual > seen ? when : ""}.${chosen > given ? rest : ""}`;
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
export async function giveLife({ board, generation }: Pick<Frame, "board" | "generation">): Promise<void> {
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
  const amend: Amend = async (calls, refusal) => {
    if (["token_used", "not_token_owner"].includes(refusal.code)) return withOtherTokens(account, calls);
    return guarded ? undefined : withoutLiveCell(calls, refusal);
  };
  outrunMoves.value.forEach(dismiss);
  const record = await playOrThrow(guarded ? [expect, ...lives] : lives, { amend }).catch(
    (error: unknown) => {
      // That refusal shows beside the button, with a way to go on.
      if (!isRefusal(error, "stale_board")) throw error;
    },
  );
  if (!record) return;
  const { index: entry, events } = record;
  const actual = events[0]?.generation ?? generation;
  lastGiven.value = { entry, words: describeGift(cells.length, events.length, generation, actual) };
}
