import { WHOLE_BOARD } from "./camera";
import type { Scene } from "./paint";
import { useCanvas } from "./use-canvas";

export function Thumbnail({ label, ...scene }: Scene & { label: string }) {
  const { ref, size } = useCanvas(scene, WHOLE_BOARD);
  return <canvas ref={ref} {...size} class="thumbnail" role="img" aria-label={label} />;
}
