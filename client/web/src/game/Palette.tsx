import { useMemo } from "preact/hooks";
import { Board, boundsOf } from "@sdk/life/board";
import { Thumbnail } from "../board/canvas";
import { count } from "../text";
import { placed, SHAPES, type Shape } from "./shapes";

/** What each shape does on an empty board. */
const HABITS: Record<keyof typeof SHAPES, string> = {
  Blinker: "blinks",
  Glider: "travels",
  "R-pentomino": "erupts",
  Acorn: "grows",
  "Pi-heptomino": "blooms",
  "B-heptomino": "spreads",
  Spaceship: "races",
};

type OnChoose = { onChoose: (shape: Shape) => void };

function ShapeButton({
  name,
  habit,
  shape,
  onChoose,
}: OnChoose & { name: string; habit: string; shape: Shape }) {
  const [board, cells] = useMemo(() => {
    const { width = 0, height = 0 } = boundsOf(shape) ?? {};
    const side = Math.max(3, width, height) + 2;
    const empty = new Board(side, side);
    return [empty, placed(shape, { x: side >> 1, y: side >> 1 }, empty)];
  }, [shape]);
  return (
    <button onClick={() => onChoose(shape)}>
      <span aria-hidden="true">
        <Thumbnail board={board} chosen={cells} label={name} />
      </span>
      {name} <small>{habit}</small> <small>{count(shape.length, "token")}</small>
    </button>
  );
}

export function Palette({ onChoose }: OnChoose) {
  return (
    <div id="palette" class="palette" role="group" aria-label="Shapes">
      {(Object.keys(SHAPES) as (keyof typeof SHAPES)[]).map((name) => (
        <ShapeButton key={name} name={name} habit={HABITS[name]} shape={SHAPES[name]} onChoose={onChoose} />
      ))}
    </div>
  );
}
