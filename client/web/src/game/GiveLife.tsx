import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { Thumbnail } from "../board/Thumbnail";
import { useFate } from "../lab/use-fate";
import type { Board } from "../life/board";
import { LIFE } from "../life/rule";
import { step } from "../life/step";
import { useBalance } from "../state/balance";
import { afterPaint, throttled } from "../state/timing";
import { attempt } from "../state/toasts";
import { count } from "../text";
import { Graph } from "../ui/Graph";
import { Card, Waiting } from "../ui/parts";
import { anyBoard, choice, confirmChoice, confirming, revivable } from "./choice";
import type { Frame } from "./frame";

const HORIZON = 100;

const STEPS_BETWEEN_FRAMES = 25;

/** Worked out a little at a time, so that taps get in between. The last future stays until then. */
function useFuture(start: Board): Board[] | undefined {
  const [future, setFuture] = useState<Board[]>();
  const wanted = useRef(start);
  wanted.current = start;
  const workOut = useMemo(
    () =>
      throttled(0, async () => {
        let board = wanted.current;
        const boards = [board];
        while (boards.length <= HORIZON) {
          if (boards.length % STEPS_BETWEEN_FRAMES === 1) await afterPaint();
          boards.push((board = step(board, LIFE)));
        }
        setFuture(boards);
      }),
    [],
  );
  useEffect(workOut, [workOut, start]);
  return future;
}

export function GiveLife({ head, viewingPast }: { head: Frame; viewingPast: boolean }) {
  const cells = revivable(head.board);
  const taken = choice.value.length - cells.length;
  const short = cells.length - (useBalance()?.unused_tokens ?? Infinity);

  if (viewingPast || choice.value.length === 0) {
    let hint =
      "Choose dead cells on the board to see how they would change the future. Each takes one token.";
    if (viewingPast) hint = "The past is fixed. Go to the newest generation to choose cells.";
    return (
      <Card title="Give life">
        <p class="quiet">{hint}</p>
      </Card>
    );
  }
  return (
    <Card
      title="Give life"
      aside={
        <button class="plain" onClick={() => (choice.value = [])}>
          Clear choice
        </button>
      }
    >
      <div class="action-bar">
        <button
          class="primary violet"
          disabled={short > 0 || cells.length === 0 || confirming.value}
          onClick={() => attempt(() => confirmChoice(head))}
        >
          {confirming.value ? "Giving life…" : `Give life to ${count(cells.length, "cell")}`}
        </button>
        {short > 0 && <p class="caution">You need {count(short, "more token")}. Each Evolve earns one.</p>}
      </div>
      <label class="option">
        <input
          type="checkbox"
          checked={anyBoard.value}
          onChange={(event) => (anyBoard.value = event.currentTarget.checked)}
        />
        Even if the board moves on first
      </label>
      {taken > 0 && <p class="quiet">Left out, being alive now: {count(taken, "chosen cell")}.</p>}
      <Preview head={head} />
    </Card>
  );
}

function Preview({ head }: { head: Frame }) {
  const [ahead, setAhead] = useState(30);
  const chosen = choice.value;
  const alone = useFuture(head.board);
  const helped = useFuture(useMemo(() => head.board.with(chosen), [head.board, chosen]));
  if (!alone || !helped) return <Waiting />;
  const populations = (future: Board[]) => future.map((board) => board.population());
  return (
    <>
      <div class="futures">
        <Future name="Left alone" tone="alive" boards={alone} ahead={ahead} />
        <Future name="With your cells" tone="chosen" boards={helped} ahead={ahead} />
      </div>
      <div class="scrubber">
        <Graph
          label="Population of both futures"
          series={[
            { values: populations(helped), tone: "chosen" },
            { values: populations(alone), tone: "alive" },
          ]}
          mark={ahead / HORIZON}
        />
        <input
          type="range"
          aria-label="Generations ahead"
          min={0}
          max={HORIZON}
          value={ahead}
          onInput={(event) => setAhead(event.currentTarget.valueAsNumber)}
        />
      </div>
      <small>{count(ahead, "generation")} from now. Drag the graph to look ahead.</small>
    </>
  );
}

function Future({
  name,
  tone,
  boards,
  ahead,
}: {
  name: string;
  tone: string;
  boards: Board[];
  ahead: number;
}) {
  const [start, board] = [boards[0], boards[ahead]] as [Board, Board];
  const { words } = useFate(start, LIFE);
  const chosen = useMemo(() => (tone === "chosen" ? [...board.cells()] : undefined), [tone, board]);
  return (
    <figure>
      <Thumbnail board={board} chosen={chosen} label={`${name}: ${count(board.population(), "cell")}`} />
      <figcaption>
        <strong class={tone}>{name}</strong>
        <small>{words}</small>
      </figcaption>
    </figure>
  );
}
