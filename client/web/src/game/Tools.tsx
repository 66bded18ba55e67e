// The buttons that choose cells: the shapes, Suggest, Turn and Clear.
import { useEffect, useRef, useState } from "preact/hooks";
import { attempt } from "../state/toasts";
import { Button } from "../ui/parts";
import { Palette } from "./Palette";
import { choice, chooseSuggestion, clearChoice, holdShape, isSuggesting, source, turnShape } from "./choice";
import type { Frame } from "./frame";
import type { Shape } from "./shapes";

export function Tools({ head, showBoard }: { head: Frame; showBoard: () => void }) {
  const [isOpen, setIsOpen] = useState(false);
  const opener = useRef<HTMLButtonElement>(null);
  // The open palette covers Give life, so it closes as soon as the player turns to anything else.
  useEffect(() => {
    const close = ({ target }: Event) => {
      if (target instanceof Element && !target.closest(".opener, .palette")) setIsOpen(false);
    };
    const controller = new AbortController();
    for (const type of ["focusin", "click"]) addEventListener(type, close, { signal: controller.signal });
    return () => controller.abort();
  }, []);

  function closeOnEscape({ key }: KeyboardEvent) {
    if (key !== "Escape" || !isOpen) return;
    opener.current?.focus();
    setIsOpen(false);
  }
  const onBoard = (action: () => unknown) => () => {
    showBoard();
    attempt(action);
  };
  function hold(shape: Shape) {
    setIsOpen(false);
    showBoard();
    holdShape(head.board, shape);
    // The arrow keys and Enter then move the shape.
    document.querySelector<HTMLElement>(".board canvas")?.focus();
  }
  return (
    <div class="tools" onKeyDown={closeOnEscape}>
      <button
        ref={opener}
        class="opener"
        aria-expanded={isOpen}
        aria-controls="palette"
        onClick={() => setIsOpen(!isOpen)}
      >
        Shapes
      </button>
      <Palette onChoose={hold} />
      <Button disabled={isSuggesting.value} onClick={onBoard(() => chooseSuggestion(head))}>
        {isSuggesting.value ? "Searching…" : "Suggest"}
      </Button>
      <Button disabled={!source.value.held} onClick={onBoard(() => turnShape(head.board))}>
        Turn
      </Button>
      <Button disabled={choice.value.length === 0} onClick={onBoard(clearChoice)}>
        Clear
      </Button>
    </div>
  );
}
