import type { Life } from "@sdk/ledger/types";
import { api } from "../api";
import { Thumbnail } from "../board/canvas";
import { nodeTime } from "../state/connection";
import { useRead } from "../state/reads";
import { paths } from "../state/router";
import { me } from "../state/wallet";
import { ago, count, number } from "../text";
import { Proof, UnprovableNote, useUnanswered } from "../ui/Proof";
import { Card, useTicks } from "../ui/parts";
import { lastCellsOf } from "./futures";
import { useStory } from "./use-story";

const SHOWN = 3;

export const useOwnLives = () =>
  useRead(me.value ? api.lives(me.value, SHOWN) : undefined, { followMs: 3000 });

/** The player's latest moves that gave life. A player who has made none sees nothing. */
export function OwnLives() {
  const { value, readAt } = useOwnLives();
  if (!value?.length) return null;
  return (
    <Card title="What became of your cells">
      <ol class="own-lives">
        {value.map((life) => (
          <OwnLife key={life.entry} life={life} readAt={readAt} />
        ))}
      </ol>
      <UnprovableNote>Which moves are your latest, and whose came next,</UnprovableNote>
    </Card>
  );
}

function OwnLife({ life, readAt }: { life: Life; readAt: number }) {
  const story = useStory(life);
  const { entry, time, revivals } = life;
  useUnanswered(!story);
  useTicks(30_000);
  return (
    <li>
      {story ? (
        <Thumbnail
          board={story.futures.after}
          revived={lastCellsOf(life)}
          label="The board with these cells"
        />
      ) : (
        <span class="thumbnail" />
      )}
      <div>
        <a href={paths.life(entry)}>
          {count(revivals.length, "cell")} in generation {number(revivals[0].generation)}
        </a>{" "}
        <small>{ago(nodeTime() - time)}</small>
        <p>
          {story?.sentence ?? "Working it out…"} {story && <Proof checks={story.checks} readAt={readAt} />}
        </p>
      </div>
    </li>
  );
}
