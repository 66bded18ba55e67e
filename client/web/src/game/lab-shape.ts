import { useEffect, useState } from "preact/hooks";
import type { Board } from "@sdk/life/board";
import { readLatestDraft } from "../lab/saved-drafts";
import { dim } from "../state/connection";
import { MAX_CELLS } from "./choice";
import { shapeOf, sizeOf, type Shape } from "./shapes";

/** A draft as a shape, or else why it cannot be one. */
function shapeOfDraft(board: Board | undefined, side: number): Shape | string {
  const population = board?.population() ?? 0;
  if (!board || population === 0) return "Draw one in the lab";
  if (population > MAX_CELLS) return `Has over ${MAX_CELLS} cells`;
  const shape = shapeOf([...board.cells()]);
  return sizeOf(shape) > side ? "Is larger than the board" : shape;
}

/** It is read again when the player comes back from another tab, which may have the lab open. */
export function useLabShape(): Shape | string {
  const side = dim.value;
  const [shape, setShape] = useState(shapeOfDraft(undefined, side));
  useEffect(() => {
    const read = () => void readLatestDraft().then((draft) => setShape(shapeOfDraft(draft?.board, side)));
    read();
    addEventListener("focus", read);
    return () => removeEventListener("focus", read);
  }, [side]);
  return shape;
}
