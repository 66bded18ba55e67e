import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { sizeText, type Cell } from "@sdk/life/board";
import { flipAcross, flipDown, rotateClockwise } from "@sdk/life/edit";
import { BoardView, ZoomButtons } from "../board/BoardView";
import { WHOLE_BOARD } from "../board/camera";
import { attempt } from "../state/toasts";
import { count, number } from "../text";
import { Icon, IconButton } from "../ui/Icon";
import { SpeedMenu } from "../ui/parts";
import { density, editor, tool } from "./session";
import { clear, paintStroke, randomise, selectStroke, transform } from "./tools";

const TOOLS = { draw: "Draw", erase: "Erase", select: "Select and move", pan: "Pan" } as const;

const STROKES = {
  draw: (cell: Cell) => paintStroke(editor, cell, !editor.board.alive(cell.x, cell.y)),
  erase: (cell: Cell) => paintStroke(editor, cell, false),
  select: (cell: Cell) => selectStroke(editor, cell),
  pan: undefined,
};

/** The board and its tools. Nothing else is redrawn while the board runs. */
export function Workbench() {
  const { board, generation } = editor.now.value;
  const atStart = generation === 0;
  const running = editor.running.value;
  const population = board.population();
  const camera = useSignal(WHOLE_BOARD);
  useEffect(() => {
    camera.value = WHOLE_BOARD;
  }, [camera, board.width, board.height]);

  return (
    <section class="hero" aria-label="Editor">
      <Toolbar />
      <BoardView
        board={board}
        previous={editor.previous}
        selection={editor.selection.value}
        label={`Your draft, ${sizeText(board)}, with ${count(population, "live cell")}.`}
        onStroke={STROKES[tool.value]}
        bookmark={() => editor.bookmark()}
        camera={camera}
      />
      <div class="row wrap transport">
        <IconButton icon="first" label="Reset" disabled={atStart} onClick={() => editor.reset()} />
        <IconButton icon="back" label="Step back" disabled={atStart} onClick={() => editor.stepBack()} />
        <button class="primary run" onClick={() => editor.toggleRunning()}>
          <Icon name={running ? "pause" : "play"} /> {running ? "Pause" : "Run"}
        </button>
        <IconButton icon="forward" label="Step" onClick={() => editor.stepForward()} />
        <SpeedMenu speed={editor.speed} choices={[1, 5, 15, 60, 250, 1000]} />
        <span class="grow" />
        <ZoomButtons camera={camera} board={board} />
      </div>
      <div class="row spread">
        <small class="readout" aria-live={running ? "off" : "polite"}>
          Generation {number(generation)} · {number(population)} alive
        </small>
        <button class="compact" onClick={() => randomise(editor, density.value / 100)}>
          Random fill
        </button>
      </div>
    </section>
  );
}

function Toolbar() {
  const what = editor.selection.value ? "the selection" : "the board";
  const apply = (change: typeof flipDown) => () => attempt(() => transform(editor, change));
  return (
    <div class="row spread wrap toolbar">
      <div class="segments" role="group" aria-label="Tool">
        {(Object.keys(TOOLS) as (keyof typeof TOOLS)[]).map((name) => (
          <IconButton
            key={name}
            icon={name}
            label={TOOLS[name]}
            pressed={tool.value === name}
            onClick={() => (tool.value = name)}
          />
        ))}
      </div>
      <div class="row wrap transport">
        <IconButton icon="rotate" label={`Rotate ${what}`} onClick={apply(rotateClockwise)} />
        <IconButton icon="flipAcross" label={`Flip ${what} left to right`} onClick={apply(flipAcross)} />
        <IconButton icon="flipDown" label={`Flip ${what} top to bottom`} onClick={apply(flipDown)} />
        <IconButton icon="clear" label={`Clear ${what}`} onClick={() => clear(editor)} />
        <IconButton icon="undo" label="Undo" disabled={!editor.canUndo.value} onClick={() => editor.undo()} />
        <IconButton icon="redo" label="Redo" disabled={!editor.canRedo.value} onClick={() => editor.redo()} />
      </div>
    </div>
  );
}
