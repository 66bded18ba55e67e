// The line beside Give life: what the chosen cells would do, or else what to do next.
import { useEffect, useState } from "preact/hooks";
import type { Cell } from "@sdk/life/board";
import { outcomeOf, type Outcome } from "../forecast/outcome";
import type { Forecast } from "../forecast/use-forecast";
import { paths } from "../state/router";
import { later } from "../state/timing";
import { number } from "../text";
import { SpendButton } from "../ui/parts";
import { Hint } from "./Hint";
import { choice, revivable, source } from "./choice";
import type { Frame } from "./frame";
import { allowAnyBoard, lastGiven, outrunMoves } from "./give-life";

/** Most forecasts catch up sooner than this, and saying so each time would flicker. */
const LATE_MS = 300;

const TONES = { worthwhile: "chosen", harmless: "", wasted: "caution" };

function useIsLate(isBehind: boolean): boolean {
  const [isLate, setIsLate] = useState(false);
  useEffect(() => later(isBehind ? LATE_MS : 0, () => setIsLate(isBehind)), [isBehind]);
  return isBehind && isLate;
}

function nextStep({ board, generation }: Frame, { worth }: Outcome): string | false {
  const { held, suggestedIn } = source.value;
  const isAtEdge = ({ x, y }: Cell) => Math.min(x, y, board.width - 1 - x, board.height - 1 - y) < 2;
  if (held) return "Tap the board to move it.";
  if (suggestedIn === undefined) return worth !== "worthwhile" && "Try Suggest.";
  if (worth !== "worthwhile") return suggestedIn !== generation && "The board has moved on. Suggest again.";
  return choice.value.some(isAtEdge) && "Opposite edges of the board touch.";
}

export function Advice({
  head,
  forecast,
  onPay,
}: {
  head: Frame;
  forecast?: Forecast;
  onPay: () => unknown;
}) {
  const isLate = useIsLate(forecast !== undefined && forecast.board !== head.board);
  const given = lastGiven.value;
  if (given) {
    return (
      <p>
        {given.words} <a href={paths.life(given.entry)}>See what happens next.</a>
      </p>
    );
  }
  if (choice.value.length === 0) return <Hint />;
  if (revivable(head.board).length === 0) return <p class="caution">The chosen cells are alive already.</p>;
  if (!forecast?.helped) return <p class="quiet">Looking ahead…</p>;

  const outcome = outcomeOf(forecast.alone, forecast.helped);
  const words = (
    <strong class={isLate ? "quiet" : TONES[outcome.worth]}>
      {isLate && `In generation ${number(forecast.generation)}: `}
      {outcome.words}
    </strong>
  );
  if (outrunMoves.value.length === 0) {
    return (
      <p>
        {words} <span class="quiet">{nextStep(head, outcome)}</span>
      </p>
    );
  }
  function goOn() {
    allowAnyBoard(true);
    document.getElementById("give-life")?.focus();
    return onPay();
  }
  return (
    <>
      <p>The board moved on first, so nothing was spent. {words}</p>
      <SpendButton class="anyway" onClick={goOn}>
        Give life anyway
      </SpendButton>
    </>
  );
}
