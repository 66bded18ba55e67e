import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { boardOf } from "@sdk/ledger/rows";
import { sizeText } from "@sdk/life/board";
import { contestLimit } from "@sdk/life/contest";
import { resize } from "@sdk/life/edit";
import { LIFE, ruleText, suitsLedger } from "@sdk/life/rule";
import { parseRule } from "@sdk/life/spelling";
import { Thumbnail } from "../board/canvas";
import { dim, isOffline, spawnCost } from "../state/connection";
import { movesOf, pendingMove } from "../state/moves";
import { paths } from "../state/router";
import { canCancel, cancelSpawn, claimUnderWay, isSpawning, question, spawn } from "../state/spawning";
import { attempt } from "../state/toasts";
import { signingKey, useBalance } from "../state/wallet";
import { count, number } from "../text";
import { Claims } from "../ui/Claims";
import { Feed } from "../ui/Feed";
import { ExpectedRanks } from "../ui/Ranks";
import { SpendButton } from "../ui/parts";
import { SpawnQuestion } from "./SpawnQuestion";
import type { Draft } from "./link";
import { editor, requireTypedRule, typedRule } from "./session";
import { useFate } from "./use-fate";

/** While a spawn is under way, its start is shown even if the draft changes. */
function useShownStart(): Draft {
  const call = pendingMove("spawn")?.calls[0];
  const { rows, rule = ruleText(LIFE) } =
    claimUnderWay.value ?? question.value?.claim ?? (call?.call === "spawn" ? call : undefined) ?? {};
  const text = rows?.join();
  const spawning = useMemo(
    () => (text === undefined ? undefined : { board: boardOf(text.split(",")), rule: parseRule(rule) }),
    [text, rule],
  );
  return spawning ?? editor.draft.value;
}

/** Shows the draft as it would be spawned, anything that prevents spawning, and the Spawn button. */
export function Spawn() {
  const start = useShownStart();
  const { board, rule } = start;
  const size = { width: dim.value, height: dim.value };
  const [cost, credits] = [spawnCost.value, useBalance()?.credits ?? Infinity];
  const rightSize = sizeText(board) === sizeText(size);
  const { fate, words, hasAnswer } = useFate(board, rule);
  const isRanked = fate?.settled && fate.lifespan + fate.period <= contestLimit(board);
  const lifespan = isRanked ? fate.lifespan : undefined;

  const obstacles: ComponentChildren[] = [
    typedRule.value?.error && `Correct the rule first. ${typedRule.value.error}`,
    !rightSize && (
      <>
        The ledger’s boards are {sizeText(size)}, and this is {sizeText(board)}.{" "}
        <button class="plain" onClick={() => attempt(() => editor.edit({ board: resize(board, size) }))}>
          Make it {sizeText(size)}
        </button>
      </>
    ),
    !suitsLedger(rule) && "The ledger takes only rules of 4, 6 or 8 neighbours.",
    credits < cost && (
      <>
        You need {count(cost - credits, "more credit")}. <a href={paths.games}>Evolve a Creator game</a>.
      </>
    ),
    isOffline.value && "The node cannot be reached.",
  ].filter(Boolean);

  async function spawnDraft() {
    requireTypedRule();
    if (editor.draft.value !== start) return; // The typed rule was only just applied, so the player has not seen it yet.
    await spawn({ sender: signingKey().account, rule: ruleText(rule), board, lifespan });
  }

  // A failure is shown with its start, under Claims.
  const spawns = movesOf("claim", "spawn").filter(({ failure }) => !failure);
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
      <SpendButton
        class="primary large"
        disabled={obstacles.length > 0 || !hasAnswer || isSpawning() || question.value !== undefined}
        onClick={spawnDraft}
      >
        {isSpawning() ? "Spawning…" : `Spawn for ${count(cost, "credit")}`}
      </SpendButton>
      {/* Notes that come and go are below the button, so that the button never moves. */}
      {canCancel() && <button onClick={cancelSpawn}>Cancel the spawn</button>}
      {question.value && <SpawnQuestion {...question.value} />}
      <LaterGeneration />
      {spawns.length > 0 && <Feed moves={spawns} />}
      {lifespan !== undefined && rightSize && suitsLedger(rule) && !question.value && (
        <ExpectedRanks lifespan={lifespan} rule={ruleText(rule)} cells={board.population()} />
      )}
      {obstacles.map((obstacle, i) => (
        <p key={i} class="caution">
          {obstacle}
        </p>
      ))}
      {diesAtOnce && obstacles.length === 0 && (
        <p class="caution">This would be an empty game from its first step on.</p>
      )}
      <Claims />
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
