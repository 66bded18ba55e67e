import type { Life } from "@sdk/ledger/types";
import { api } from "../api";
import { Thumbnail } from "../board/canvas";
import { nodeTime } from "../state/connection";
import { useRead } from "../state/reads";
import { paths } from "../state/router";
import { ago, count, number } from "../text";
import { textCheck } from "../trust/checks";
import { lastRound } from "../trust/verifier";
import { Missing } from "../ui/Missing";
import { Player } from "../ui/Name";
import { ListProof, Proof } from "../ui/Proof";
import { copy } from "../ui/files";
import { Card, Fact, useTicks, useTitle, Waiting } from "../ui/parts";
import { PlayOn } from "./PlayOn";
import { nothingBetweenChecks } from "./checks";
import { lastCellsOf, type Futures } from "./futures";
import type { Run } from "./run";
import { useStory } from "./use-story";

/** Once life has been given again, nothing about a move can change. */
const followMs = (life: Life | null) => (life?.next_revival ? 60_000 : 2000);

export function LifePage({ entry }: { entry: number }) {
  const { value: life, error, readAt } = useRead(api.life(entry), { followMs });
  if (life === null) return <NoLife index={entry} />;
  return life ? <Story life={life} readAt={readAt} /> : <Waiting error={error} />;
}

/** The entry itself shows whether the node is right to say that it gave no life. */
function NoLife({ index }: { index: number }) {
  const { value: entry, error } = useRead(api.entry(index), { followMs: 2000 });
  const isSigned = index < (lastRound.value?.checkpoint.size ?? 0);
  if (entry === undefined) return <Waiting error={error} />;
  if (entry === null && !isSigned) return <Missing>There is no entry {number(index)} yet.</Missing>;
  if (entry === null || entry.text.includes("\nrevived "))
    return <Waiting error="The node has signed this entry, but does not show it." />;
  return (
    <Missing>
      <a href={paths.entry(index)}>Entry {number(index)}</a> gave life to no cell.{" "}
      <Proof checks={[textCheck(index, entry.text)]} />
    </Missing>
  );
}

function Story({ life, readAt }: { life: Life; readAt: number }) {
  const story = useStory(life);
  const { entry, time, revivals } = life;
  const cells = count(revivals.length, "cell");
  useTitle(`What became of ${cells}`);
  useTicks(30_000);
  const [first, last] = [revivals[0].generation, revivals.at(-1)?.generation ?? 0];
  return (
    <div class="page life">
      <div class="stack tight">
        <h1>What became of {cells}</h1>
        <p class="quiet">
          <Player account={revivals[0].by} /> gave life to {cells} on this shared Game of Life board in{" "}
          <a href={paths.generation("infinite", first)}>generation {number(first)}</a>
          {last > first && ` to ${number(last)}`}, {ago(nodeTime() - time)}.
        </p>
        {story ? (
          <p class="story">
            {story.sentence} <Proof checks={story.checks} readAt={readAt} />
          </p>
        ) : (
          <Waiting />
        )}
      </div>
      {story && (
        <>
          <PlayOn life={life} futures={story.futures} />
          <div class="stack">
            <BeforeAndAfter life={life} futures={story.futures} />
            <p class="quiet">
              This is Conway’s Game of Life. In each generation, a cell lives or dies by how many live
              neighbours it has. The board has settled once it only repeats itself.
            </p>
            <div class="row wrap">
              <a class="button primary" href={paths.game("infinite")}>
                Go to the shared board
              </a>
              <button onClick={() => void copy(location.origin + paths.life(entry), "Link")}>
                Copy a link
              </button>
            </div>
          </div>
        </>
      )}
    </div>
  );
}

function endingOf(run: Run): string {
  if (!run.cycle) return `Still changing in generation ${number(run.knownTo)}`;
  const { from } = run.cycle;
  const state = run.populationAt(from) === 0 ? "Empty" : "Settled";
  return from === run.first ? `${state} already` : `${state} from generation ${number(from)}`;
}

function BeforeAndAfter({ life, futures }: { life: Life; futures: Futures }) {
  const { before, after, withCells, without } = futures;
  const next = life.next_revival;
  const them = life.revivals.length === 1 ? "it" : "them";
  return (
    <Card title="The move" aside={<a href={paths.entry(life.entry)}>Entry {number(life.entry)}</a>}>
      <div class="before-after">
        <figure>
          <Thumbnail board={before} label="The board before" />
          <figcaption>Before: {number(before.population())} alive</figcaption>
        </figure>
        <figure>
          <Thumbnail board={after} revived={lastCellsOf(life)} label="The board after" />
          <figcaption>After: {number(after.population())} alive</figcaption>
        </figure>
      </div>
      <h3>The board, if left alone</h3>
      <dl class="facts">
        <Fact name={`With ${them}`}>{endingOf(withCells)}</Fact>
        <Fact name={`Without ${them}`}>{endingOf(without)}</Fact>
      </dl>
      <h3>Who gave life next</h3>
      <p class="quiet">
        {next ? (
          <>
            <Player account={next.by} />,{" "}
            <a href={paths.life(next.entry)}>in generation {number(next.generation)}</a>.
          </>
        ) : (
          `Nobody yet. The board is now in generation ${number(life.newest_generation)}.`
        )}
      </p>
      <ListProof checks={nothingBetweenChecks(life)} />
    </Card>
  );
}
