import { useMemo } from "preact/hooks";
import { api } from "../ledger/api";
import { firstGeneration } from "../ledger/rows";
import type { Game, GameId } from "../ledger/types";
import type { Rule } from "../life/rule";
import { parseRule } from "../life/spelling";
import { useRead, type Reading } from "../state/reads";
import { frameOf, type Frame } from "./frame";

const HEAD_MS = 350;
const COUNTS_MS = 2000;
const AWAIT_FATE_MS = 2000;

export interface LiveGame {
  /** `head` has a newer board and generation than this, because it is read more often. */
  info: Game;
  rule: Rule;
  head: Frame;
}

/** Null if there is no such game. */
export function useGame(id: GameId): Reading<LiveGame | null> {
  const game = useRead(api.game(id), {
    followMs: COUNTS_MS,
    repeatMs: (info) => id !== "infinite" && info?.fate === null && AWAIT_FATE_MS,
  });
  const { value: info, error, readAt } = game;
  const latest = useRead(api.latestGenerations(id, 2), { followMs: HEAD_MS });
  const [spelling, [newest, before] = []] = [info?.rule, latest.value ?? undefined];
  const rule = useMemo(() => (spelling ? parseRule(spelling) : undefined), [spelling]);
  const head = useMemo(() => newest && rule && frameOf(id, newest, before, rule), [id, newest, before, rule]);
  const live = info &&
    rule &&
    head && { info: { ...info, game: id, first_generation: firstGeneration(id) }, rule, head };
  return { value: live, error: error ?? latest.error, readAt: info ? latest.readAt : readAt };
}
