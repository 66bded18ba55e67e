import { ledger } from "../state/connection";
import { paths } from "../state/router";
import { useBalance } from "../state/wallet";
import { count } from "../text";

export function SpawnProgress() {
  const [credits, cost] = [useBalance()?.credits, ledger.value?.spawn_cost];
  if (credits === undefined || cost === undefined) return null;
  return (
    <div class="progress">
      <progress aria-label="Credits toward the next spawn" max={cost || 1} value={cost ? credits : 1} />
      {credits >= cost ? (
        <small>
          You can spawn a game. <a href={paths.lab}>Design one in the lab</a>.
        </small>
      ) : (
        <small>
          {credits} of {count(cost, "credit")} toward a game of your own.
        </small>
      )}
    </div>
  );
}
