import { api } from "../api";
import { useRead } from "../state/reads";
import { paths } from "../state/router";
import { number } from "../text";
import { Graph } from "../ui/Graph";
import { IconButton, type IconName } from "../ui/Icon";
import { copy } from "../ui/files";
import { SpeedMenu, type Parent } from "../ui/parts";
import type { LiveGame, Playback } from "./use-game";

const GRAPH_POINTS = 256;

/** The children are more buttons for its row. */
export function Timeline({ game, playback, children }: Parent & { game: LiveGame; playback: Playback }) {
  const [first, last] = [game.info.first_generation, game.head.generation];
  const at = playback.position ?? last;
  const { playing } = playback;
  const { populations = [] } =
    useRead(api.populations(game.info.game, GRAPH_POINTS), { followMs: 1500 }).value ?? {};
  const permalink = location.origin + paths.generation(game.info.game, at);
  const seekButton = (icon: IconName, label: string, to: number, disabled: boolean) => (
    <IconButton icon={icon} label={label} disabled={disabled} onClick={() => playback.seek(to)} />
  );
  return (
    <div class="timeline" role="group" aria-label="History">
      <Graph
        label={`Population by generation, at most about ${number(Math.max(0, ...populations))}`}
        series={[{ values: populations, tone: "alive" }]}
        slider={{ "aria-label": "Generation", min: first, max: last, value: at }}
        onSlide={playback.seek}
      />
      <div class="row wrap transport">
        {seekButton("first", "First generation", first, at <= first)}
        {seekButton("back", "Back", at - 1, at <= first)}
        <IconButton
          icon={playing ? "pause" : "play"}
          label={playing ? "Pause" : "Play"}
          disabled={first === last}
          onClick={playback.toggle}
        />
        {seekButton("forward", "Forward", at + 1, at >= last)}
        {seekButton("last", "Newest generation", last, at === last)}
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
