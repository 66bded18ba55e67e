// A start's ending, by which the node recognises its copies. docs/contest.md defines the terms.
import { sha256 } from "@noble/hashes/sha2";
import { hex } from "@scure/base";
import { Board } from "./board.js";
import { contestLimit } from "./contest.js";
import { findFate } from "./fate.js";
import { ruleText, type Rule } from "./rule.js";
import { advance, step } from "./step.js";

/** The greatest of 32, 48, 64, 96, 128, ... that is at most three quarters of the lifespan, if there is one. */
export function testLength(lifespan: number): number | undefined {
  const most = Math.floor((3 * lifespan) / 4);
  if (most < 32) return undefined;
  const power = 2 ** (31 - Math.clz32(most));
  return 1.5 * power <= most ? 1.5 * power : power;
}

function cellsThatDiffer({ width, height, words }: Board, other: Board): number {
  const changes = words.map((word, at) => word ^ (other.words[at] ?? 0));
  return new Board(width, height, changes).population();
}

/** The hash of the start's ending of its test length, as `/v1/appraise` takes it. */
export function endingHash(start: Board, rule: Rule, lifespan: number): string | undefined {
  const length = testLength(lifespan);
  if (length === undefined) return undefined;
  const hash = sha256.create().update(ruleText(rule));
  let board = advance(start, rule, lifespan - length);
  let next = step(board, rule);
  for (let i = 0; i < length; i++) {
    const twoLater = step(next, rule);
    hash.update(` ${cellsThatDiffer(board, twoLater)}`);
    [board, next] = [next, twoLater];
  }
  return hex.encode(hash.digest());
}

/** What the node needs to appraise a start. It is empty if the start does not settle within the limit. */
export interface Score {
  lifespan?: number;
  ending?: string;
}

export function scoreOf(start: Board, rule: Rule, lifespan?: number, limit = contestLimit(start)): Score {
  if (lifespan !== undefined) return { lifespan, ending: endingHash(start, rule, lifespan) };
  const fate = findFate(start, rule, limit);
  return fate.settled ? scoreOf(start, rule, fate.lifespan) : {};
}
