import { useMemo } from "preact/hooks";
import { Board } from "@sdk/life/board";
import { Thumbnail } from "../board/canvas";
import { paths } from "../state/router";
import { count } from "../text";
import { useLabShape } from "./lab-shape";
import { placed, SHAPES, sizeOf, type Shape } from "./shapes";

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
    const side = Math.max(3, sizeOf(shape)) + 2;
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
  const own = useLabShape();
  return (
    <div id="palette" class="palette" role="group" aria-label="Shapes">
      {(Object.keys(SHAPES) as (keyof typeof SHAPES)[]).map((name) => (
        <ShapeButton key={name} name={name} habit={HABITS[name]} shape={SHAPES[name]} onChoose={onChoose} />
      ))}
      {typeof own === "string" ? (
        <a class="button" href={paths.lab}>
          Your draft <small>{own}</small>
        </a>
      ) : (
        <ShapeButton name="Your draft" habit="from the lab" shape={own} onChoose={onChoose} />
      )}
    </div>
  );
}
