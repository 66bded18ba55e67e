import { HOME } from "../home";
import { NUMBER_FIELDS_OF_CALLS } from "./calls";
import type { Problem } from "./types";

const TIMEOUT_MS = 20_000;

/** These replace a problem's own `detail`, which is written for programmers. */
export const REFUSAL_MESSAGES = {
  stale_board: "The board moved on first. Your choice is kept, and previewed on the new board.",
  cell_alive: "That cell is already alive.",
  unknown_game: "There is no such game.",
  unknown_token: "There is no such token.",
  token_used: "That token has already been used.",
  not_token_owner: "That token is not yours.",
  insufficient_credits: "You do not have enough credits.",
  duplicate_game: "Another game already starts with that board.",
  unknown_claim: "The node says that it has no claim on that start.",
  expired: "It took too long to reach the node, so it was not done.",
  wrong_ledger: "It was signed for the ledger that was here before, and is not in this one.",
  bad_nonce: "Another move of this wallet went first, so this one was not made.",
  bad_signer:
    "The key that signed it is not one of the account’s keys. It was revoked, has expired, or was never granted.",
  not_allowed: "This key’s role does not allow that. A play key cannot send tokens or credits.",
  bad_key: "No device can have that key.",
  too_many_keys: "The account has 16 keys, which is the most, and expired ones count. Revoke one first.",
  unknown_key: "That is not one of the account’s keys.",
  read_only: "This node is read-only, so nothing can be changed here.",
  rolled_back:
    "This node has lost moves that it had signed, and takes no more until its operator restores it. This move was not made.",
  forbidden: "This node does not let you do that.",
  rate_limited: "The node has had too many requests from your network. Wait a moment.",
  unavailable: "The node cannot answer that just now.",
  not_found: "The node did not find that.",
  too_large: "That is too large for the node.",
} satisfies Partial<Record<Problem["code"], string>>;

/** The node answered with a problem. */
export class Refusal extends Error {
  constructor(readonly problem: Problem) {
    super((REFUSAL_MESSAGES as Record<string, string>)[problem.code] ?? "The node did not understand that.");
  }
}

export const isRefusal = (error: unknown, code: Problem["code"]): error is Refusal =>
  error instanceof Refusal && error.problem.code === code;

export type Query = Record<string, string | number | boolean | undefined>;

export function urlOf(path: string, query: Query = {}): string {
  const given = Object.entries(query).flatMap(([name, value]) =>
    value === undefined ? [] : [[name, String(value)]],
  );
  return HOME + (given.length > 0 ? `${path}?${new URLSearchParams(given).toString()}` : path);
}

/** Some of these names are also used for lists. */
const NUMBER_FIELDS = new Set([
  ..."index time nonce entry credits tokens unused_tokens games size claimed found".split(" "),
  ...Object.keys(NUMBER_FIELDS_OF_CALLS),
]);

/** `"5"` gives the same signed text as `5`, but would add up differently on the screen. */
function requireNumbers(field: string, value: unknown): unknown {
  if (!NUMBER_FIELDS.has(field) || Number.isSafeInteger(value) || value === null || value === "infinite")
    return value;
  if (Array.isArray(value) && value.every((item) => typeof item === "object" && !Array.isArray(item)))
    return value;
  throw new TypeError(`${field} is not a number.`);
}

/** Any reply that is not the node's own, such as a proxy's error page or half a reply, counts as no connection. */
export async function request<T>(url: string, as: "json" | "text", init: RequestInit = {}): Promise<T> {
  const controller = new AbortController();
  const abort = () => controller.abort();
  const timer = setTimeout(abort, TIMEOUT_MS);
  init.signal?.addEventListener("abort", abort);
  let problem: Partial<Problem> | undefined;
  try {
    const response = await fetch(url, { ...init, signal: controller.signal });
    if (response.ok)
      return (as === "json" ? JSON.parse(await response.text(), requireNumbers) : await response.text()) as T;
    problem = (await response.json()) as typeof problem;
  } catch {
    // The browser does not say why.
  } finally {
    clearTimeout(timer);
  }
  throw typeof problem?.detail === "string"
    ? new Refusal(problem as Problem)
    : new Error("The node cannot be reached.");
}
