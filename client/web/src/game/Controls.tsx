// All that a player presses in Infinite. On a phone it stays at the bottom of the screen while the board is in view.
import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { outcomeOf, type Outcome } from "../forecast/outcome";
import type { Forecast } from "../forecast/use-forecast";
import { pendingMove } from "../state/moves";
import { paths } from "../state/router";
import { attempt } from "../state/toasts";
import { me, useBalance } from "../state/wallet";
import { count } from "../text";
import { Button, SpendButton } from "../ui/parts";
import { Label, useSecondsToTurn } from "./EvolveButton";
import { Hint } from "./Hint";
import { Palette } from "./Palette";
import { choice, chooseSuggestion, clearChoice, holdShape, isSuggesting, revivable } from "./choice";
import { isChoiceLocked, source, turnShape } from "./choice";
import type { Frame } from "./frame";
import { allowAnyBoard, giveLife, isGivingLife, lastGiven, outrunMoves } from "./give-life";
import type { Shape } from "./shapes";

interface Props {
  head: Frame;
  viewingPast: boolean;
  /** Only if it is for the present choice. */
  forecast?: Forecast;
  evolve: ComponentChildren;
  /** Shows the whole of the newest board. */
  showBoard: () => void;
}

export function Controls({ head, viewingPast, forecast, evolve, showBoard }: Props) {
  const outcome = forecast?.helped && outcomeOf(forecast.alone, forecast.helped);
  useFreshSuggestion(head, forecast?.board === head.board ? outcome : undefined);
  return (
    <section class="controls" aria-label="Your move">
      <div class="moves">
        {evolve}
        <GiveLifeButton head={head} viewingPast={viewingPast} />
      </div>
      <div class="advice row" id="advice" role="status">
        {viewingPast ? (
          <>
            <p class="quiet">The past is fixed. Life can be given only in the newest generation.</p>
            <button onClick={showBoard}>Go there</button>
          </>
        ) : (
          <Advice head={head} outcome={outcome} />
        )}
      </div>
      <Tools head={head} showBoard={showBoard} />
    </section>
  );
}

/** A player who evolves to pay for a suggestion changes the board that it was for. If that spoils it, it is replaced. */
function useFreshSuggestion({ board, generation, evolvedBy }: Frame, outcome: Outcome | undefined): void {
  const { isSuggested } = source.value;
  const suggestedAt = useRef(generation);
  const isSpoiled = outcome?.isWorthwhile === false && evolvedBy === me.value && !isChoiceLocked.value;
  const isDue = isSuggested && isSpoiled && !isSuggesting.value && suggestedAt.current !== generation;
  useEffect(() => {
    if (!isDue) return;
    suggestedAt.current = generation;
    attempt(() => chooseSuggestion(board));
  }, [isDue, board, generation]);
}

/** The button is there even when nothing is chosen, so it never appears where another control was. */
function GiveLifeButton({ head, viewingPast }: Pick<Props, "head" | "viewingPast">) {
  const cells = viewingPast ? 0 : revivable(head.board).length;
  const short = cells - (useBalance()?.unused_tokens ?? Infinity);
  const seconds = useSecondsToTurn(pendingMove("give_life"));
  let [name, detail] = ["Give life", "One token per cell"];
  if (cells > 0) [name, detail] = [`Give life to ${count(cells, "cell")}`, `Spends ${count(cells, "token")}`];
  if (short > 0) detail = `You need ${count(short, "more token")}`;
  if (isGivingLife.value) [name, detail] = ["Giving life…", seconds > 0 ? `Waiting ${seconds} s` : "Sending"];
  return (
    <SpendButton
      id="give-life"
      class="primary violet move"
      aria-describedby="give-life-detail advice"
      disabled={short > 0 || cells === 0 || isGivingLife.value}
      onClick={() => giveLife(head)}
    >
      <Label id="give-life-detail" name={name} detail={detail} />
    </SpendButton>
  );
}

function Advice({ head, outcome }: { head: Frame; outcome?: Outcome }) {
  const given = lastGiven.value;
  if (given) {
    return (
      <p>
        {given.words} Evolve to play on, or <a href={paths.life(given.entry)}>see what happens next</a>.
      </p>
    );
  }
  if (choice.value.length === 0) return <Hint />;
  if (revivable(head.board).length === 0) return <p class="caution">The chosen cells are alive already.</p>;
  if (!outcome) return <p class="quiet">Looking ahead…</p>;

  const words = <strong class={outcome.isWorthwhile ? "chosen" : "caution"}>{outcome.words}</strong>;
  if (outrunMoves.value.length > 0) {
    const goOn = () => {
      allowAnyBoard(true);
      document.getElementById("give-life")?.focus();
      return giveLife(head);
    };
    return (
      <>
        <p>The board moved on first, so nothing was spent. {words}</p>
        <SpendButton class="anyway" onClick={goOn}>
          Give life anyway
        </SpendButton>
      </>
    );
  }
  const next = source.value.held ? "Tap the board to move it." : !outcome.isWorthwhile && "Try Suggest.";
  return (
    <p>
      {words} <span class="quiet">{next}</span>
    </p>
  );
}

function Tools({ head: { board }, showBoard }: Pick<Props, "head" | "showBoard">) {
  const [isOpen, setIsOpen] = useState(false);
  const tool = (name: string, isEnabled: boolean, action: () => unknown) => {
    function use() {
      setIsOpen(false);
      showBoard();
      attempt(action);
    }
    return (
      <Button disabled={!isEnabled} onClick={use}>
        {name}
      </Button>
    );
  };
  function hold(shape: Shape) {
    setIsOpen(false);
    showBoard();
    holdShape(board, shape);
    // The arrow keys and Enter then move the shape.
    document.querySelector<HTMLElement>(".board canvas")?.focus();
  }
  return (
    <div class="tools" onKeyDown={({ key }) => key === "Escape" && setIsOpen(false)}>
      <button
        class="opener"
        aria-expanded={isOpen}
        aria-controls="palette"
        onClick={() => setIsOpen(!isOpen)}
      >
        Shapes
      </button>
      <Palette onChoose={hold} />
      {tool(isSuggesting.value ? "Searching…" : "Suggest", !isSuggesting.value, () =>
        chooseSuggestion(board),
      )}
      {tool("Turn", source.value.held !== undefined, () => turnShape(board))}
      {tool("Clear", choice.value.length > 0, clearChoice)}
    </div>
  );
}
