import type { GameId } from "../ledger/types";
import { paceEndsAt } from "../state/connection";
import { play } from "../state/moves";
import { useTicks } from "../ui/hooks";

export function EvolveButton({ game, onPress }: { game: GameId; onPress: () => void }) {
  const waitSeconds = game === "infinite" ? Math.ceil((paceEndsAt.value - performance.now()) / 1000) : 0;
  const waiting = waitSeconds > 0;
  useTicks(waiting ? 200 : undefined);

  function evolve() {
    if (waiting) return;
    onPress();
    void play([{ call: "evolve", game }]);
  }

  // Not `disabled`, which would take the keyboard's focus away after every move.
  return (
    <button class="primary large evolve" aria-disabled={waiting} onClick={evolve}>
      {waiting ? `Evolve in ${waitSeconds} s` : "Evolve"}
    </button>
  );
}
