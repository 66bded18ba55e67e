import { useRef } from "preact/hooks";
import { clamp } from "@sdk/life/board";
import { api } from "../api";
import { useRead } from "../state/reads";
import { paths } from "../state/router";
import { number, parseCount } from "../text";
import { Graph } from "../ui/Graph";
import { Icon, IconButton, type IconName } from "../ui/Icon";
import { copy } from "../ui/files";
import { Button, Form, SpeedMenu, type Parent } from "../ui/parts";
import type { LiveGame, Playback } from "./use-game";
import { useGraphZoom } from "./use-graph-zoom";

const GRAPH_POINTS = 256;
const ZOOM_SETTLE_MS = 100;

/** The children are more buttons for its row. */
export function Timeline({ game, playback, children }: Parent & { game: LiveGame; playback: Playback }) {
  const [id, first, last] = [game.info.game, game.info.first_generation, game.head.generation];
  const at = clamp(playback.position ?? last, first, last);
  const { playing } = playback;
  const permalink = location.origin + paths.generation(id, at);
  const seekButton = (icon: IconName, label: string, to: number, disabled: boolean) => (
    <IconButton icon={icon} label={label} disabled={disabled} onClick={() => playback.seek(to)} />
  );

  function goTo(typed: string) {
    const generation = parseCount(typed);
    if (generation === undefined) throw new Error("A generation is a whole number, such as 1,000.");
    if (generation < first || generation > last)
      throw new Error(
        `There is no generation ${number(generation)}. They go from ${first} to ${number(last)} so far.`,
      );
    playback.seek(generation);
  }

  return (
    <div class="timeline" role="group" aria-label="History">
      <HistoryGraph game={game} at={at} onSeek={playback.seek} />
      <div class="row wrap spread transport">
        <div class="row wrap">
          {seekButton("first", "First generation", first, at <= first)}
          {seekButton("back", "Back", at - 1, at <= first)}
          <Button class="replay" disabled={first === last} onClick={playback.toggle}>
            <Icon name={playing ? "pause" : "replay"} />
            {playing ? "Pause" : "Replay"}
          </Button>
          {seekButton("forward", "Forward", at + 1, at >= last)}
          {seekButton("last", "Newest generation", last, at === last)}
          <SpeedMenu speed={playback.speed} choices={[1, 4, 10, 30, 60]} />
        </div>
        <div class="row wrap grow">
          <Form class="row go-to" onSubmit={(field) => goTo(field("generation"))}>
            <input
              name="generation"
              inputMode="numeric"
              aria-label="Go to generation"
              placeholder="Generation"
            />
            <button>Go</button>
          </Form>
          {children}
          <IconButton
            icon="link"
            label="Copy a link to this generation"
            onClick={() => void copy(permalink, "Link")}
          />
        </div>
      </div>
    </div>
  );
}

function HistoryGraph({ game, at, onSeek }: { game: LiveGame; at: number; onSeek: (to: number) => void }) {
  const zoom = useGraphZoom(game.info.first_generation, game.head.generation, at);
  const { range, from, to, zoomBy } = zoom;
  const { value } = useRead(api.populations(game.info.game, { ...range, limit: GRAPH_POINTS }), {
    followMs: 1500,
    settleMs: range && ZOOM_SETTLE_MS,
  });
  // Until the samples of a new range arrive, the earlier ones are drawn at the new scale.
  const sampled = useRef(value);
  sampled.current = value ?? sampled.current;
  const { populations: values = [], revived_in = [], from: start, step } = sampled.current ?? {};
  const marks = revived_in.filter((generation) => generation >= from && generation <= to);
  return (
    <div class="history-graph">
      <Graph
        label={`Population in generations ${number(from)} to ${number(to)}, at most about ${number(Math.max(0, ...values))}`}
        series={[{ values, from: start, step, tone: "alive" }]}
        marks={marks}
        slider={{ "aria-label": "Generation", min: from, max: to, value: at }}
        onSlide={onSeek}
        onRelease={zoom.onRelease}
        onZoom={zoomBy}
      />
      <IconButton icon="minus" label="Zoom the graph out" disabled={!range} onClick={() => zoomBy(1 / 4)} />
      <IconButton
        icon="plus"
        label="Zoom the graph in"
        disabled={!zoom.canZoomIn}
        onClick={() => zoomBy(4)}
      />
      <small class="row wrap spread">
        <span>
          {to > from ? `Live cells in generations ${number(from)}–${number(to)}` : "No past generations yet"}
        </span>
        {marks.length > 0 && <span class="revived mark-key">Life given</span>}
      </small>
    </div>
  );
}
