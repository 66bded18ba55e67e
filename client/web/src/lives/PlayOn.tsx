// Plays the board on from a move, and marks where it differs from the board without that move's cells.
import { useSignal } from "@preact/signals";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { Life } from "@sdk/ledger/types";
import { clamp, type Board } from "@sdk/life/board";
import { BoardView, ZoomButtons } from "../board/BoardView";
import { Legend } from "../board/Legend";
import { WHOLE_BOARD } from "../board/camera";
import { later } from "../state/timing";
import { count, number } from "../text";
import { Graph } from "../ui/Graph";
import { IconButton } from "../ui/Icon";
import { SpeedMenu } from "../ui/parts";
import { boardWithCells, realUntil, type Futures } from "./futures";
import type { Run } from "./run";

const GRAPH_POINTS = 256;
/** A few generations of the end are played too, so that it can be seen to be the end. */
const EXTRA_GENERATIONS = 8;

const endOf = ({ cycle, knownTo }: Run) =>
  cycle ? cycle.from + Math.max(cycle.period, EXTRA_GENERATIONS) : knownTo;

const cellsOnlyIn = (board: Board, other: Board) =>
  [...board.cells()].filter(({ x, y }) => !other.alive(x, y));

export function PlayOn({ life, futures }: { life: Life; futures: Futures }) {
  const { withCells, without, sameFrom = Infinity } = futures;
  const first = without.first;
  const last = Math.min(
    Math.max(endOf(withCells), endOf(without)),
    sameFrom + EXTRA_GENERATIONS,
    withCells.knownTo,
    without.knownTo,
  );
  const [{ at, playing }, setPlace] = useState({ at: first, playing: false });
  const [speed, camera] = [useSignal(10), useSignal(WHOLE_BOARD)];
  const seek = (to: number) => setPlace({ at: clamp(to, first, last), playing: false });
  useEffect(() => {
    if (!playing) return undefined;
    return later(1000 / speed.peek(), () => setPlace({ at: at + 1, playing: at + 1 < last }));
  }, [at, playing, last, speed]);

  const scene = useMemo(() => {
    const [board, other] = [boardWithCells(futures, at), futures.without.boardAt(at)];
    return { board, revived: cellsOnlyIn(board, other), chosen: cellsOnlyIn(other, board) };
  }, [futures, at]);
  const series = useMemo(() => {
    const step = Math.ceil((last - first + 1) / GRAPH_POINTS);
    const curveOf = (run: Run) => {
      const length = Math.floor((last - run.first) / step) + 1;
      const values = Array.from({ length }, (_, i) => run.populationAt(run.first + i * step));
      return { values, from: run.first, step };
    };
    return [
      { ...curveOf(without), tone: "chosen" as const },
      { ...curveOf(withCells), tone: "revived" as const },
    ];
  }, [withCells, without, first, last]);

  const { board, revived, chosen } = scene;
  const them = life.revivals.length === 1 ? "this cell" : "these cells";
  const unreal = life.next_revival ? "If left alone" : "Forecast";
  return (
    <section class="play-on" aria-label="Play on">
      <div class="row spread wrap">
        <div>
          <h2>Generation {number(at)}</h2>
          <span class="tag">{at <= realUntil(life) ? "Really happened" : unreal}</span>
        </div>
        <button
          class="primary watch"
          onClick={() => setPlace({ at: at === last ? first : at, playing: !playing })}
        >
          {playing ? "Pause" : "Watch"}
        </button>
      </div>
      <BoardView
        {...scene}
        label={`Generation ${at}, with ${count(board.population(), "live cell")}: ${revived.length} only with ${them}. Without, ${chosen.length} others would be alive.`}
        camera={camera}
      />
      <Legend
        names={{
          revived: `alive only with ${them}`,
          chosen: `would be alive without ${them}`,
          alive: "alive either way",
        }}
      />
      <div class="row wrap transport">
        <IconButton icon="back" label="Back" disabled={at === first} onClick={() => seek(at - 1)} />
        <IconButton icon="forward" label="Forward" disabled={at === last} onClick={() => seek(at + 1)} />
        <SpeedMenu speed={speed} choices={[1, 4, 10, 30, 60]} />
        <span class="grow" />
        <ZoomButtons camera={camera} board={board} />
      </div>
      <Graph
        label={`Live cells by generation, with and without ${them}`}
        series={series}
        slider={{ "aria-label": "Generation", min: first, max: last, value: at }}
        onSlide={seek}
      />
      <small>
        How many cells are alive <span class="revived">with</span> and <span class="chosen">without</span>{" "}
        {them}, up to generation {number(last)}.
      </small>
    </section>
  );
}
