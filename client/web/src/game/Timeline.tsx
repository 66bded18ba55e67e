import type { ComponentChildren } from "preact";
import { api } from "../ledger/api";
import { useRead } from "../state/reads";
import { paths } from "../state/router";
import { number } from "../text";
import { copy } from "../ui/files";
import { Graph } from "../ui/Graph";
import { IconButton } from "../ui/Icon";
import { SpeedMenu } from "../ui/parts";
import type { LiveGame } from "./use-game";
import type { Playback } from "./use-playback";

const GRAPH_POINTS = 256;

interface Props {
  game: LiveGame;
  playback: Playback;
  /** More buttons for its row. */
  children: ComponentChildren;
}

export function Timeline({ game, playback, children }: Props) {
  const [first, last] = [game.info.first_generation, game.head.generation];
  const at = playback.position ?? last;
  const { playing } = playback;
  const { populations = [] } =
    useRead(api.populations(game.info.game, GRAPH_POINTS), { followMs: 1500 }).value ?? {};
  const permalink = location.origin + paths.generation(game.info.game, at);
  return (
    <div class="timeline" role="group" aria-label="History">
      <div class="scrubber">
        <Graph
          label={`Population by generation, at most about ${number(Math.max(0, ...populations))}`}
          series={[{ values: populations, tone: "alive" }]}
          mark={last > first ? Math.min(1, (at - first) / (last - first)) : 1}
        />
        <input
          type="range"
          aria-label="Generation"
          min={first}
          max={last}
          value={at}
          onInput={(event) => playback.seek(event.currentTarget.valueAsNumber)}
        />
      </div>
      <div class="row transport">
        <IconButton
          icon="first"
          label="First generation"
          disabled={at <= first}
          onClick={() => playback.seek(first)}
        />
        <IconButton icon="back" label="Back" disabled={at <= first} onClick={() => playback.seek(at - 1)} />
        <IconButton
          icon={playing ? "pause" : "play"}
          label={playing ? "Pause" : "Play"}
          disabled={first === last}
          onClick={playback.toggle}
        />
        <IconButton
          icon="forward"
          label="Forward"
          disabled={at >= last}
          onClick={() => playback.seek(at + 1)}
        />
        <IconButton
          icon="last"
          label="Newest generation"
          disabled={at === last}
          onClick={() => playback.seek(last)}
        />
        <SpeedMenu speed={playback.speed} choices={[1, 4, 10, 30, 60]} />
        <span class="grow" />
        {children}
        <IconButton
          icon="link"
          label="Copy a link to this generation"
          onClick={() => void copy(permalink, "Link")}
        />
      </div>
    </div>
  );
}
