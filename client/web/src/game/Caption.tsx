import { isOffline } from "../state/connection";
import { paths } from "../state/router";
import { number } from "../text";
import type { Check } from "../trust/checks";
import { Player } from "../ui/parts";
import { Proof } from "../ui/Proof";
import type { Frame } from "./frame";
import type { Playback } from "./use-playback";

interface Props {
  frame: Frame;
  playback: Playback;
  isNewest: boolean;
  /** The check of the game's current state. */
  check: Check;
  readAt: number;
}

export function Caption({ frame, playback: { position, isLoading }, isNewest, check, readAt }: Props) {
  const population = frame.board.population();
  const following = position === undefined;
  return (
    <div class="caption">
      <h2 aria-live={following ? "polite" : "off"}>Generation {number(frame.generation)}</h2>
      <Proof checks={[...frame.checks, check]} readAt={readAt} />
      {following && !isOffline.value && <span class="tag live">Live</span>}
      {isLoading ? <span class="tag">Loading…</span> : !isNewest && <span class="tag">History</span>}
      <small>
        {population === 0 ? "Extinct" : `${number(population)} alive`}
        {frame.revived.length > 0 && <span class="revived"> · {number(frame.revived.length)} revived</span>}
        {frame.evolvedBy && (
          <span class="roomy">
            {" "}
            · <a href={paths.entry(frame.entry)}>evolved</a> by <Player account={frame.evolvedBy} />
          </span>
        )}
      </small>
    </div>
  );
}
