import { signal } from "@preact/signals";
import { factsOf } from "@sdk/ledger/calls";
import type { GameId } from "@sdk/ledger/types";
import { ledger, paceEndsAt } from "../state/connection";
import { movesOf, play, type Move } from "../state/moves";
import { count } from "../text";
import { Button, useTicks } from "../ui/parts";
import type { Frame } from "./frame";

const TICK_MS = 250;
/** While a bot plays, the pace runs out for a moment before each of its moves. */
const LINE_LINGERS_MS = 1000;

/** How long a pending move still has to wait for the node's pace. */
export function useSecondsToTurn(move: Move | undefined): number {
  const seconds = Math.ceil(((move?.turnAt ?? 0) - performance.now()) / 1000);
  useTicks(seconds > 0 ? TICK_MS : undefined);
  return seconds;
}

/** A button's name, with a smaller line that describes it. */
export const Label = ({ id, name, detail }: Record<"id" | "name" | "detail", string>) => (
  <>
    {name}
    <small id={id} aria-hidden="true">
      {detail}
    </small>
  </>
);

const pendingSteps = (game: GameId) =>
  movesOf("evolve").filter(
    ({ failure, calls }) => !failure && calls.some((call) => factsOf(call).game === game),
  );

/** The generation that the player's last step of Infinite in this tab made. */
const ownGeneration = signal(0);

/** Whether the player's own step is about to change the board that is shown. A step in line can take far longer. */
export const isOwnStepComing = ({ generation }: Frame) =>
  generation < ownGeneration.value || (ledger.value?.pace_ms === 0 && pendingSteps("infinite").length > 0);

export const isInLine = () => pendingSteps("infinite").some(({ turnAt }) => turnAt !== undefined);

export function EvolveButton({ game, onPress }: { game: GameId; onPress: () => void }) {
  const pending = pendingSteps(game);
  const hasPace = game === "infinite" && ledger.value?.pace_ms !== 0;
  const waiting = hasPace ? pending[0] : undefined;
  const seconds = useSecondsToTurn(waiting);
  const hasLine = hasPace && paceEndsAt.value > 0 && performance.now() < paceEndsAt.value + LINE_LINGERS_MS;
  useTicks(hasLine ? TICK_MS : undefined);

  async function evolve() {
    onPress();
    const record = await play([{ call: "evolve", game }]);
    if (game === "infinite") ownGeneration.value = record?.events[0]?.generation ?? 0;
  }

  let detail = `One step earns a ${game === "infinite" ? "token" : "credit"}`;
  if (hasLine) detail = "Press to join the line";
  if (pending.length > 0) detail = `Sending ${count(pending.length, "step")}…`;
  if (waiting?.turnAt) detail = seconds > 0 ? `Your turn in about ${seconds} s` : "Your turn is near…";
  return (
    <Button
      id="evolve"
      class={pending.length > 0 ? "primary move sending" : "primary move"}
      disabled={Boolean(waiting)}
      aria-describedby="evolve-detail"
      onClick={evolve}
    >
      <Label id="evolve-detail" name={waiting?.turnAt ? "In line" : "Evolve"} detail={detail} />
    </Button>
  );
}
