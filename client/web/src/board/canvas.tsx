import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { theme } from "../state/theme";
import { viewportOf, WHOLE_BOARD, type Camera } from "./camera";
import { paint, PALETTES, type Scene } from "./paint";

export const currentPalette = () => PALETTES[theme.value === "dark" ? "dark" : "light"];

/** Keeps a canvas painted at the screen's resolution. Returns its ref, and its size in device pixels. */
export function useCanvas(scene: Scene, camera: Camera) {
  const ref = useRef<HTMLCanvasElement>(null);
  const [size, setSize] = useState({ width: 0, height: 0 });
  const palette = currentPalette();

  useLayoutEffect(() => {
    const canvas = ref.current;
    if (!canvas) return undefined;
    const observer = new ResizeObserver(() => {
      const pixels = (length: number) => Math.round(length * devicePixelRatio);
      setSize({ width: pixels(canvas.clientWidth), height: pixels(canvas.clientHeight) });
    });
    observer.observe(canvas);
    return () => observer.disconnect();
  }, []);

  const { board, previous, revived, chosen, selection, cursor } = scene;
  useLayoutEffect(() => {
    const context = ref.current?.getContext("2d");
    if (!context || size.width === 0) return;
    const view = viewportOf(camera, board, size);
    paint(context, { board, previous, revived, chosen, selection, cursor }, view, palette);
  }, [board, previous, revived, chosen, selection, cursor, camera, size, palette]);

  return { ref, size };
}

export function Thumbnail({ label, ...scene }: Scene & { label: string }) {
  const { ref, size } = useCanvas(scene, WHOLE_BOARD);
  return <canvas ref={ref} {...size} class="thumbnail" role="img" aria-label={label} />;
}
