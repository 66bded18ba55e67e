import type { ComponentChildren } from "preact";
import { Thumbnail } from "../board/Thumbnail";
import { api } from "../ledger/api";
import { boardHash, jsonRowsOf } from "../ledger/rows";
import { sizeText } from "../life/board";
import { resize } from "../life/edit";
import { ruleText, suitsLedger } from "../life/rule";
import { useBalance } from "../state/balance";
import { dim, isLost, spawnCost } from "../state/connection";
import { moves, play } from "../state/moves";
import { useRead } from "../state/reads";
import { navigate, paths, route } from "../state/router";
import { attempt, notify } from "../state/toasts";
import { count, gameName, number } from "../text";
import { Feed } from "../ui/Feed";
import { GameTitle } from "../ui/Name";
import { editor } from "./bench";
import { Prospect, useProspect } from "./Prospect";
import { useFate } from "./use-fate";

const spawns = () => moves.value.filter(({ calls }) => calls.some(({ call }) => call === "spawn"));
const isSpawning = () => spawns().some(({ failure }) => !failure);

/** The draft as it would be spawned, all that stands between it and the ledger, and the button that puts it there. */
export function Spawn() {
  const { board, rule } = editor.draft.value;
  const size = { width: dim.value, height: dim.value };
  const [cost, credits] = [spawnCost.value, useBalance()?.credits ?? Infinity];
  const rightSize = sizeText(board) === sizeText(size);
  const { fate, words, done } = useFate(board, rule);

  const sameStart = rightSize ? api.games({ start: boardHash(board), limit: 1 }) : undefined;
  const { value: twins, error } = useRead(sameStart, { followMs: 2000, settleMs: 200 });
  const twin = twins?.items[0]?.game;
  const isCandidate = done && suitsLedger(rule) && twins?.items.length === 0 && !isLost.value;
  const prospect = useProspect(isCandidate ? board : undefined, rule, fate);
  const isAppraised = Boolean(prospect.value ?? prospect.error);

  const obstacles: ComponentChildren[] = [
    !rightSize && (
      <>
        The ledger’s boards are {sizeText(size)}, and this is {sizeText(board)}.{" "}
        <button class="plain" onClick={() => attempt(() => editor.edit({ board: resize(board, size) }))}>
          Make it {sizeText(size)}
        </button>
      </>
    ),
    !suitsLedger(rule) && "The ledger takes only rules of 4, 6 or 8 neighbours.",
    twin !== undefined && (
      <>
        This start is taken by{" "}
        <a href={paths.game(twin)}>
          <GameTitle game={twin} />
        </a>
        .
      </>
    ),
    credits < cost && (
      <>
        You need {count(cost - credits, "more credit")}. <a href={paths.games}>Evolve a Creator game</a>.
      </>
    ),
    isLost.value ? "The node cannot be reached." : error,
  ].filter(Boolean);

  async function spawn() {
    if (isSpawning()) return;
    const visit = route.value;
    const record = await play([{ call: "spawn", rule: ruleText(rule), rows: jsonRowsOf(board) }]);
    const game = record?.events[0]?.game;
    if (game === undefined) return;
    if (route.value === visit) navigate(paths.game(game));
    else notify(`You spawned ${gameName(game)}.`);
  }

  const diesAtOnce = fate?.settled && fate.population === 0 && fate.period === 1 && fate.lifespan <= 1;
  return (
    <>
      <div class="start" role="group" aria-label="What will be spawned">
        <Thumbnail board={board} label={`The start, with ${count(board.population(), "live cell")}`} />
        <div>
          <strong>Spawns this start, under {ruleText(rule)}</strong>
          <p class="fate" aria-live="polite">
            {words} {fate?.settled && fate.lifespan > 0 && `Peaks at ${number(fate.peakPopulation)}.`}
          </p>
        </div>
      </div>
      <LaterGeneration />
      <button
        class="primary large"
        disabled={obstacles.length > 0 || !isAppraised || isSpawning()}
        onClick={() => void spawn()}
      >
        {isSpawning() ? "Spawning…" : `Spawn for ${count(cost, "credit")}`}
      </button>
      {spawns().length > 0 && <Feed moves={spawns()} />}
      <Prospect {...prospect} rule={rule} />
      {obstacles.map((obstacle, i) => (
        <p key={i} class="caution">
          {obstacle}
        </p>
      ))}
      {diesAtOnce && obstacles.length === 0 && (
        <p class="caution">This would be an empty game from its first step on.</p>
      )}
    </>
  );
}

function LaterGeneration() {
  const { generation } = editor.now.value;
  if (generation === 0) return null;
  return (
    <p class="caution">
      Spawn takes generation 0, not the later one on the screen.{" "}
      <button class="plain" onClick={() => editor.edit({})}>
        Start from this one instead
      </button>
    </p>
  );
}
