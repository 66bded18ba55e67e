import type { GameId } from "../ledger/types";
import { paceEndsAt } from "../state/connection";
import { isPaced } from "../state/submit";
import { moves, play } from "../state/moves";
import { useTicks } from "../ui/hooks";

export function EvolveButton({ game, onPress }: { game: GameId; onPress: () => void }) {
  const infinite = game === "infinite";
  const waiting = infinite ? moves.value.find((move) => !move.failure && isPaced(move)) : undefined;
  const seconds = infinite
    ? Math.ceil(((waiting?.turnAt ?? paceEndsAt.value) - performance.now()) / 1000)
    : 0;
  useTicks(seconds > 0 ? 200 : undefined);

  function evolve() {
    if (waiting) return;
    onPress();
    void play([{ call: "evolve", game }]);
  }

  let words = seconds > 0 ? `Evolve in ${seconds} s` : "Evolve";
  if (waiting) words = seconds > 0 ? `In line: your turn in ${seconds} s` : "Taking your turn…";
  // This avoids `disabled`, which would drop the keyboard focus after every move.
  return (
    <button class="primary large evolve" aria-disabled={Boolean(waiting)} onClick={evolve}>
      {words}
    </button>
  );
}
