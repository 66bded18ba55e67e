import type { Signal } from "@preact/signals";
import { useRef, useState } from "preact/hooks";
import { clamp, contains, sameCell, type Cell, type Size } from "@sdk/life/board";
import { IconButton } from "../ui/Icon";
import { closestZoom, moveCamera, viewportOf, type Camera } from "./camera";
import { useCanvas } from "./canvas";
import type { Scene } from "./paint";

/** Called for each further cell that a stroke reaches. */
export type Stroke = (cell: Cell) => void;

interface Props extends Scene {
  label: string;
  /** A click, a tap, or Enter on the keyboard's cursor. */
  onPick?: (cell: Cell) => void;
  /** The start of a drag, or of a run of Shift and arrow keys. Without it, dragging pans. */
  onStroke?: (cell: Cell) => Stroke;
  /** Returns a function that undoes a stroke. It is used when the finger turns out to start a pinch. */
  bookmark?: () => () => void;
  camera: Signal<Camera>;
  /** The R key. */
  onTurn?: () => void;
  /** More about a live cell, for a screen reader. */
  describe?: (cell: Cell) => string | undefined;
}

const ARROWS: Record<string, Cell> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/** A press that moves no more than this many CSS pixels is a click. */
const CLICK_SLACK = 6;

export function BoardView({ label, onPick, onStroke, bookmark, camera, onTurn, describe, ...scene }: Props) {
  const { board } = scene;
  const [cursor, setCursor] = useState<Cell>();
  const [spoken, setSpoken] = useState(false);
  const drag = useRef<{ stroke?: Stroke; takeBack?: () => void; last: Cell; travelled: number }>();
  const fingers = useRef(new Map<number, Cell>()).current;
  const keyStroke = useRef<Stroke>();
  const interactive = Boolean(onPick ?? onStroke);
  const { ref, size } = useCanvas({ ...scene, cursor: interactive ? cursor : undefined }, camera.value);

  const pixelOf = (event: MouseEvent) => ({
    x: event.offsetX * devicePixelRatio,
    y: event.offsetY * devicePixelRatio,
  });
  const onBoard = ({ x, y }: Cell) => ({ x: clamp(x, 0, board.width - 1), y: clamp(y, 0, board.height - 1) });
  const cellAt = ({ x, y }: Cell) => {
    const { scale, left, top } = viewportOf(camera.value, board, size);
    return { x: Math.floor((x - left) / scale), y: Math.floor((y - top) / scale) };
  };
  const look = (factor: number, from: Cell, to = from) =>
    (camera.value = moveCamera(camera.value, board, size, factor, from, to));

  function press(event: PointerEvent) {
    if (event.isPrimary) fingers.clear();
    if (event.pointerType === "touch") fingers.set(event.pointerId, pixelOf(event));
    if (fingers.size > 1) {
      drag.current?.takeBack?.();
      drag.current = undefined;
    }
    if (!event.isPrimary || event.button > 1) return;
    ref.current?.setPointerCapture(event.pointerId);
    const last = pixelOf(event);
    const draws = event.button === 0 && contains(board.rect, cellAt(last));
    const takeBack = draws && onStroke ? bookmark?.() : undefined;
    drag.current = { stroke: draws ? onStroke?.(cellAt(last)) : undefined, takeBack, last, travelled: 0 };
  }

  /** Zooms and pans so that the same cells stay under both fingers. */
  function pinch(finger: number, to: Cell) {
    const from = fingers.get(finger);
    const [, other] = [...fingers].find(([id]) => id !== finger) ?? [];
    if (from) fingers.set(finger, to);
    if (!from || !other) return;
    const span = ({ x, y }: Cell) => Math.max(1, Math.hypot(x - other.x, y - other.y));
    const middle = ({ x, y }: Cell) => ({ x: (x + other.x) / 2, y: (y + other.y) / 2 });
    look(span(to) / span(from), middle(from), middle(to));
  }

  function lift({ pointerId }: PointerEvent) {
    fingers.delete(pointerId);
    drag.current = undefined;
  }

  function move(event: PointerEvent) {
    const pixel = pixelOf(event);
    pinch(event.pointerId, pixel);
    if (!event.isPrimary) return;
    const cell = onBoard(cellAt(pixel));
    if (event.pointerType === "mouse" && !(cursor && sameCell(cursor, cell))) setCursor(cell);
    setSpoken(false);
    if (!drag.current) return;
    const { stroke, last } = drag.current;
    if (stroke) stroke(cell);
    else look(1, last, pixel);
    drag.current.travelled += Math.hypot(pixel.x - last.x, pixel.y - last.y) / devicePixelRatio;
    drag.current.last = pixel;
  }

  function release(event: PointerEvent) {
    const cell = cellAt(pixelOf(event));
    const clicked = drag.current && !drag.current.stroke && drag.current.travelled <= CLICK_SLACK;
    if (clicked && event.button === 0 && contains(board.rect, cell)) onPick?.(cell);
    lift(event);
  }

  function type(event: KeyboardEvent) {
    const arrow = ARROWS[event.key];
    if (event.key.toLowerCase() === "r" && !event.ctrlKey && !event.metaKey) onTurn?.();
    if (!interactive || (!arrow && event.key !== "Enter")) return;
    event.preventDefault();
    const from = onBoard(cursor ?? { x: board.width >> 1, y: board.height >> 1 });
    const to = arrow ? onBoard({ x: from.x + arrow.x, y: from.y + arrow.y }) : from;
    keyStroke.current = arrow && event.shiftKey ? (keyStroke.current ?? onStroke?.(from)) : undefined;
    keyStroke.current?.(to);
    if (!arrow) (onPick ?? onStroke)?.(to);
    setCursor(to);
    setSpoken(true);
    camera.value = { ...camera.value, x: (to.x + 0.5) / board.width, y: (to.y + 0.5) / board.height };
  }

  function wheel(event: WheelEvent) {
    // A trackpad reports a pinch as a wheel event with Ctrl. A plain wheel event scrolls the page.
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    look(Math.exp(clamp(-event.deltaY / 100, -0.3, 0.3)), pixelOf(event));
  }

  const stateOf = (cell: Cell) => {
    if (scene.chosen?.some((other) => sameCell(other, cell))) return "chosen";
    return board.alive(cell.x, cell.y) ? (describe?.(cell) ?? "alive") : "dead";
  };

  return (
    <div class="board">
      <canvas
        ref={ref}
        {...size}
        data-drags={Boolean(onStroke) || camera.value.zoom > 1}
        role={interactive ? "application" : "img"}
        aria-label={interactive ? `${label} Arrow keys move over the cells, and Enter acts on one.` : label}
        tabIndex={interactive ? 0 : undefined}
        onPointerDown={press}
        onPointerMove={move}
        onPointerUp={release}
        onPointerCancel={lift}
        onPointerLeave={() => setCursor(undefined)}
        onBlur={() => setCursor(undefined)}
        onKeyDown={type}
        onWheel={wheel}
      />
      <span class="unseen" aria-live="polite">
        {spoken && cursor && `Row ${cursor.y}, column ${cursor.x}: ${stateOf(cursor)}`}
      </span>
    </div>
  );
}

export function ZoomButtons({ camera, board }: { camera: Signal<Camera>; board: Size }) {
  const { zoom } = camera.value;
  const closest = closestZoom(board);
  const zoomBy = (factor: number) =>
    (camera.value = { ...camera.value, zoom: clamp(zoom * factor, 1, closest) });
  return (
    <>
      <IconButton icon="zoomOut" label="Zoom out" disabled={zoom <= 1} onClick={() => zoomBy(0.5)} />
      <IconButton icon="zoomIn" label="Zoom in" disabled={zoom >= closest} onClick={() => zoomBy(2)} />
    </>
  );
}
