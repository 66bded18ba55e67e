import type { Signal } from "@preact/signals";
import { clamp, type Size } from "../life/board";
import { IconButton } from "../ui/Icon";
import { closestZoom, type Camera } from "./camera";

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
