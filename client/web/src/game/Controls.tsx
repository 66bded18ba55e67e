// All that a player presses in Infinite. On a phone it stays at the bottom of the screen while the board is in view.
import type { ComponentChildren } from "preact";
import type { Forecast } from "../forecast/use-forecast";
import { pendingMove } from "../state/moves";
import { useBalance } from "../state/wallet";
import { count } from "../text";
import { SpendButton } from "../ui/parts";
import { Advice } from "./Advice";
import { isOwnStepComing, Label, useSecondsToTurn } from "./EvolveButton";
import { Tools } from "./Tools";
import { revivable } from "./choice";
import type { Frame } from "./frame";
import { anyBoard, giveLife, isGivingLife } from "./give-life";

interface Props {
  head: Frame;
  viewingPast: boolean;
  /** Only if it is for the present choice. It may be for an earlier board. */
  forecast?: Forecast;
  evolve: ComponentChildren;
  /** Shows the whole of the newest board. */
  showBoard: () => void;
}

export function Controls({ head, viewingPast, forecast, evolve, showBoard }: Props) {
  // The player pays for the outcome that they read, so a guarded move names the board that it is for.
  const pay = () => giveLife(anyBoard.value ? head : (forecast ?? head));
  return (
    <section class="controls" aria-label="Your move">
      <div class="moves">
        {evolve}
        <GiveLifeButton head={head} viewingPast={viewingPast} onPay={pay} />
      </div>
      <div class="advice row" id="advice" role="status">
        {viewingPast ? (
          <>
            <p class="quiet">The past is fixed. Life can be given only in the newest generation.</p>
            <button onClick={showBoard}>Go there</button>
          </>
        ) : (
          <Advice head={head} forecast={forecast} onPay={pay} />
        )}
      </div>
      <Tools head={head} showBoard={showBoard} />
    </section>
  );
}

type ButtonProps = Pick<Props, "head" | "viewingPast"> & { onPay: () => unknown };

/** The button is there even when nothing is chosen, so it never appears where another control was. */
function GiveLifeButton({ head, viewingPast, onPay }: ButtonProps) {
  const cells = viewingPast ? 0 : revivable(head.board).length;
  const short = cells - (useBalance()?.unused_tokens ?? Infinity);
  const seconds = useSecondsToTurn(pendingMove("give_life"));
  const tokens = count(cells, "token");
  let [name, detail] = ["Give life", "One token per cell"];
  if (cells > 0) {
    name = `Give life to ${count(cells, "cell")}`;
    detail = anyBoard.value ? `${tokens}, on any board` : `Spends ${tokens}`;
  }
  if (short > 0) detail = `You need ${count(short, "more token")}`;
  if (isGivingLife.value) [name, detail] = ["Giving life…", seconds > 0 ? `Waiting ${seconds} s` : "Sending"];
  return (
    <SpendButton
      id="give-life"
      class="primary violet move"
      aria-describedby="give-life-detail advice"
      disabled={short > 0 || cells === 0 || isGivingLife.value || isOwnStepComing(head)}
      onClick={onPay}
    >
      <Label id="give-life-detail" name={name} detail={detail} />
    </SpendButton>
  );
}
