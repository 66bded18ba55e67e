import { useEffect, useMemo, useState } from "preact/hooks";
import { Thumbnail } from "../board/Thumbnail";
import { api } from "../ledger/api";
import { boardOf } from "../ledger/rows";
import type { Game } from "../ledger/types";
import type { Board } from "../life/board";
import { parseRule } from "../life/spelling";
import { step } from "../life/step";
import { useRead } from "../state/reads";
import { gameName } from "../text";
import { gameCheck, startCheck } from "../trust/checks";
import { Proof, useUnanswered } from "../ui/Proof";

const FRAME_MS = 100;
/** How long the final cycle is shown before the game starts over. */
const FINAL_CYCLE_GENERATIONS = 40;

/** Plays a game from its start in a loop. The generations are computed in the browser. */
export function Replay({ listed, moving, readAt }: { listed: Game; moving: boolean; readAt: number }) {
  const { game, rule, rows, generation, fate } = listed;
  const first = useRead(generation > 0 ? api.generations(game, 0, 0) : undefined).value?.[0]?.rows;
  const now = useMemo(() => boardOf(rows), [rows]);
  const start = useMemo(() => (generation === 0 ? now : first && boardOf(first)), [generation, now, first]);
  const checks = useMemo(
    () => [gameCheck(listed, now), ...(start ? [startCheck(listed.game, start)] : [])],
    [listed, now, start],
  );
  useUnanswered(!start);
  const [shown, setShown] = useState<{ board: Board; previous?: Board; age: number }>();
  const end = (fate?.lifespan ?? Infinity) + Math.max(FINAL_CYCLE_GENERATIONS, fate?.period ?? 0);

  useEffect(() => {
    if (!start || !moving) return undefined;
    const parsed = parseRule(rule);
    const advance = ({ board, age }: { board: Board; age: number } = { board: start, age: 0 }) =>
      age < end ? { board: step(board, parsed), previous: board, age: age + 1 } : { board: start, age: 0 };
    const timer = setInterval(() => document.hidden || setShown(advance), FRAME_MS);
    return () => clearInterval(timer);
  }, [start, moving, rule, end]);

  return (
    <span class="marked">
      <Thumbnail
        board={shown?.board ?? start ?? now}
        previous={shown?.previous}
        label={`${gameName(game)}, replayed from its start`}
      />
      <Proof checks={checks} readAt={readAt} />
    </span>
  );
}
