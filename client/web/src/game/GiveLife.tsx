import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Board } from "@sdk/life/board";
import { LIFE } from "@sdk/life/rule";
import { step } from "@sdk/life/step";
import { Thumbnail } from "../board/canvas";
import { useFate } from "../lab/use-fate";
import { afterPaint, sleep, throttled } from "../state/timing";
import { useBalance } from "../state/wallet";
import { count } from "../text";
import { Graph } from "../ui/Graph";
import { Card, SpendButton, Waiting } from "../ui/parts";
import {
  anyBoard,
  choice,
  clearChoice,
  confirmChoice,
  isChoiceLocked,
  isGivingLife,
  revivable,
} from "./choice";
import type { Frame } from "./frame";

const HORIZON = 100;

const STEPS_IN_A_BATCH = 25;

/** Computes the next generations in small batches, to stay responsive. The old result shows meanwhile. */
function useFuture(start: Board): Board[] | undefined {
  const [future, setFuture] = useState<Board[]>();
  const wanted = useRef(start);
  wanted.current = start;
  const workOut = useMemo(
    () =>
      throttled(0, async () => {
        await afterPaint();
        let board = wanted.current;
        const boards = [board];
        while (boards.length <= HORIZON) {
          if (boards.length % STEPS_IN_A_BATCH === 0) await sleep(0);
          boards.push((board = step(board, LIFE)));
        }
        setFuture(boards);
      }),
    [],
  );
  useEffect(workOut, [workOut, start]);
  return future;
}

interface Props {
  head: Frame;
  viewingPast: boolean;
}

/** The button is there even when nothing is chosen, so it never appears where another control was. */
export function GiveLifeButton({ head, viewingPast }: Props) {
  const cells = viewingPast ? 0 : revivable(head.board).length;
  const short = cells - (useBalance()?.unused_tokens ?? Infinity);
  const words = cells > 0 ? `Give life to ${count(cells, "cell")}` : "Give life";
  return (
    <>
      <SpendButton
        class="primary violet"
        disabled={short > 0 || cells === 0 || isGivingLife.value}
        onClick={() => confirmChoice(head)}
      >
        {isGivingLife.value ? "Giving life…" : words}
      </SpendButton>
      {short > 0 && <p class="caution">You need {count(short, "more token")}. Each Evolve earns one.</p>}
    </>
  );
}

export function GiveLife({ head, viewingPast }: Props) {
  const taken = choice.value.length - revivable(head.board).length;

  if (viewingPast || choice.value.length === 0) {
    const hint = viewingPast
      ? "The past is fixed. Go to the newest generation to choose cells."
      : "Choose dead cells on the board to see how they would change the future. Each takes one token.";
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
        <button class="plain" disabled={isChoiceLocked.value} onClick={clearChoice}>
          Clear choice
        </button>
      }
    >
      <label class="option row">
        <input
          type="checkbox"
          checked={anyBoard.value}
          disabled={isChoiceLocked.value}
          onChange={(event) => (anyBoard.value = event.currentTarget.checked)}
        />
        Even if the board moves on first
      </label>
      {taken > 0 && <p class="quiet">Left out because already alive: {count(taken, "chosen cell")}.</p>}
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
      <Graph
        label="Population of both futures"
        series={[
          { values: populations(helped), tone: "chosen" },
          { values: populations(alone), tone: "alive" },
        ]}
        slider={{ "aria-label": "Generations ahead", min: 0, max: HORIZON, value: ahead }}
        onSlide={setAhead}
      />
      <small>{count(ahead, "generation")} from now. Drag the graph to look ahead.</small>
    </>
  );
}

type FutureProps = { name: string; tone: string; boards: Board[]; ahead: number };

function Future({ name, tone, boards, ahead }: FutureProps) {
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
