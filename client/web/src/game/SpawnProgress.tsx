import { balance } from "../state/balance";
import { spawnCost } from "../state/connection";
import { count } from "../text";

export function SpawnProgress() {
  const [credits, cost] = [balance.value.credits, spawnCost.value];
  return (
    <div class="progress">
      <progress aria-label="Credits toward the next spawn" max={cost || 1} value={cost ? credits : 1} />
      {credits >= cost ? (
        <small>
          You can spawn a game. <a href="/lab">Design one in the lab</a>.
        </small>
      ) : (
        <small>
          {credits} of {count(cost, "credit")} toward a game of your own.
        </small>
      )}
    </div>
  );
}
