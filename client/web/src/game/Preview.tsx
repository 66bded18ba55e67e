import { useMemo, useState } from "preact/hooks";
import type { Board } from "@sdk/life/board";
import { describeFate } from "@sdk/life/fate";
import { Thumbnail } from "../board/canvas";
import { HORIZON, type Future } from "../forecast/future";
import type { Forecast } from "../forecast/use-forecast";
import { count } from "../text";
import { Graph } from "../ui/Graph";
import { Card, Empty } from "../ui/parts";
import { choice, isChoiceLocked, revivable } from "./choice";
import { allowAnyBoard, anyBoard } from "./give-life";

/** The board's future with and without the chosen cells. */
export function Preview({ board, forecast }: { board: Board; forecast?: Forecast }) {
  const taken = choice.value.length - revivable(board).length;
  return (
    <Card title="Preview">
      {taken > 0 && <p class="quiet">Left out because already alive: {count(taken, "chosen cell")}.</p>}
      {forecast?.helped ? (
        <Futures alone={forecast.alone} helped={forecast.helped} />
      ) : (
        <Empty>Looking ahead…</Empty>
      )}
      <label class="option row">
        <input
          type="checkbox"
          checked={anyBoard.value}
          disabled={isChoiceLocked.value}
          onChange={(event) => allowAnyBoard(event.currentTarget.checked)}
        />
        Give life even if the board moves on first
      </label>
    </Card>
  );
}

const populations = ({ boards }: Future) => boards.map((board) => board.population());

function Futures({ alone, helped }: Record<"alone" | "helped", Future>) {
  const [ahead, setAhead] = useState(30);
  return (
    <>
      <div class="futures">
        <Glimpse name="Left alone" tone="alive" future={alone} ahead={ahead} />
        <Glimpse name="With your cells" tone="chosen" future={helped} ahead={ahead} />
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

type GlimpseProps = { name: string; tone: string; future: Future; ahead: number };

function Glimpse({ name, tone, future, ahead }: GlimpseProps) {
  const board = future.boards[ahead] as Board;
  const chosen = useMemo(() => (tone === "chosen" ? [...board.cells()] : undefined), [tone, board]);
  return (
    <figure>
      <Thumbnail board={board} chosen={chosen} label={`${name}: ${count(board.population(), "cell")}`} />
      <figcaption>
        <strong class={tone}>{name}</strong>
        <small>{describeFate(future.fate)}</small>
      </figcaption>
    </figure>
  );
}
