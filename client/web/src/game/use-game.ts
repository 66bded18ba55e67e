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
  const {
    value: info,
    error,
    readAt,
  } = useRead(api.game(id), {
    followMs: COUNTS_MS,
    repeatMs: (game) => id !== "infinite" && game?.fate === null && AWAIT_FATE_MS,
  });
  const latest = useRead(api.latestGenerations(id, 2), { followMs: HEAD_MS });
  const [spelling, [newest, before] = []] = [info?.rule, latest.value ?? undefined];
  const rule = useMemo(() => (spelling ? parseRule(spelling) : undefined), [spelling]);
  const head = useMemo(() => newest && rule && frameOf(id, newest, before, rule), [id, newest, before, rule]);
  return {
    value:
      info && rule && head
        ? { info: { ...info, game: id, first_generation: firstGeneration(id) }, rule, head }
        : info === null
          ? null
          : undefined,
    error: error ?? latest.error,
    readAt: info ? latest.readAt : readAt,
  };
}
