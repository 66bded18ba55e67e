import { useCallback, useEffect, useState } from "preact/hooks";
import { Thumbnail } from "../board/Thumbnail";
import { api } from "../ledger/api";
import { boardOf } from "../ledger/rows";
import type { Game } from "../ledger/types";
import type { Board } from "../life/board";
import { parseRule } from "../life/spelling";
import { step } from "../life/step";
import { dim } from "../state/connection";
import { useLoaded } from "../ui/hooks";
import { gameName } from "./frame";

const FRAME_MS = 100;
/** How long the final cycle is shown before the game starts over. */
const AFTERLIFE_GENERATIONS = 40;

/** A game's whole life from its start, over and over, worked out here. */
export function Replay({
  game: { game, rule, rows, generation, fate },
  moving,
}: {
  game: Game;
  moving: boolean;
}) {
  const [first] = useState({ rows, generation });
  const loadStart = useCallback(
    async () =>
      boardOf(first.generation === 0 ? first.rows : (await api.generation(game, 0)).rows, dim.value),
    [game, first],
  );
  const start = useLoaded(loadStart).value;
  const [shown, setShown] = useState<{ board: Board; previous?: Board; age: number }>();
  const end = (fate?.lifespan ?? Infinity) + Math.max(AFTERLIFE_GENERATIONS, fate?.period ?? 0);

  useEffect(() => {
    if (!start || !moving) return undefined;
    const parsed = parseRule(rule);
    const advance = ({ board, age }: { board: Board; age: number } = { board: start, age: 0 }) =>
      age < end ? { board: step(board, parsed), previous: board, age: age + 1 } : { board: start, age: 0 };
    const timer = setInterval(() => document.hidden || setShown(advance), FRAME_MS);
    return () => clearInterval(timer);
  }, [start, moving, rule, end]);

  return (
    <Thumbnail
      board={shown?.board ?? start ?? boardOf(rows, dim.value)}
      previous={shown?.previous}
      label={`${gameName(game)}, replayed from its start`}
    />
  );
}
