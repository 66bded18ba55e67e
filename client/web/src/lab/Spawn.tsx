import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { Thumbnail } from "../board/canvas";
import { api } from "../ledger/api";
import { boardHash, boardOf, jsonRowsOf } from "../ledger/rows";
import { sizeText, type Board } from "../life/board";
import { resize } from "../life/edit";
import type { Fate } from "../life/fate";
import { LIFE, ruleText, suitsLedger, type Rule } from "../life/rule";
import { parseRule } from "../life/spelling";
import { dim, isOffline, spawnCost } from "../state/connection";
import { movesOf, pendingMove, play } from "../state/moves";
import { useRead } from "../state/reads";
import { navigate, paths, route } from "../state/router";
import { attempt, notify } from "../state/toasts";
import { useBalance } from "../state/wallet";
import { count, gameName, number } from "../text";
import { Feed } from "../ui/Feed";
import { GameLink } from "../ui/Name";
import { SpendButton } from "../ui/parts";
import { Mark } from "../ui/Proof";
import type { Draft } from "./link";
import { editor, requireTypedRule, typedRule } from "./session";
import { useFate } from "./use-fate";

const isSpawning = () => pendingMove("spawn") !== undefined;

/** While a spawn is pending, its start is shown even if the draft changes. */
function useShownStart(): Draft {
  const call = pendingMove("spawn")?.calls[0];
  const spawning = useMemo(
    () =>
      call?.call === "spawn"
        ? { board: boardOf(call.rows), rule: call.rule ? parseRule(call.rule) : LIFE }
        : undefined,
    [call],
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

  const sameStart = rightSize ? api.games({ start: boardHash(board), limit: 1 }) : undefined;
  const { value: sameStarts, error } = useRead(sameStart, { followMs: 2000, settleMs: 200 });
  const takenBy = sameStarts?.items[0]?.game;
  const isCandidate = hasAnswer && suitsLedger(rule) && sameStarts?.items.length === 0 && !isOffline.value;
  const appraisal = useAppraisal(isCandidate ? board : undefined, rule, fate);
  const isAppraised = Boolean(appraisal.value ?? appraisal.error);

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
    takenBy !== undefined && (
      <>
        This start is taken by <GameLink game={takenBy} />. <Mark status="unprovable" />
      </>
    ),
    credits < cost && (
      <>
        You need {count(cost - credits, "more credit")}. <a href={paths.games}>Evolve a Creator game</a>.
      </>
    ),
    isOffline.value ? "The node cannot be reached." : error,
  ].filter(Boolean);

  async function spawn() {
    if (isSpawning()) return;
    requireTypedRule();
    if (editor.draft.value !== start) return; // The typed rule was only just applied, so the player has not seen it yet.
    const visit = route.value;
    const record = await play([{ call: "spawn", rule: ruleText(rule), rows: jsonRowsOf(board) }]);
    const game = record?.events[0]?.game;
    if (game === undefined) return;
    if (route.value === visit) navigate(paths.game(game));
    else notify(`You spawned ${gameName(game)}.`);
  }

  const spawns = movesOf("spawn");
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
        disabled={obstacles.length > 0 || !isAppraised || isSpawning()}
        onClick={spawn}
      >
        {isSpawning() ? "Spawning…" : `Spawn for ${count(cost, "credit")}`}
      </SpendButton>
      {/* Notes that come and go are below the button, so that the button never moves. */}
      <LaterGeneration />
      {spawns.length > 0 && <Feed moves={spawns} />}
      <Appraisal {...appraisal} rule={rule} />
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

/** The contest ranks a start only if it repeats within this many generations. */
const contestLimit = ({ width }: Board) => (width <= 64 ? 1_000_000 : 100_000);

/** Asks the node how a start would rank, once its fate is known. Without a board it sends no request. */
function useAppraisal(board: Board | undefined, rule: Rule, fate: Fate | undefined) {
  const isRanked = board && fate?.settled && fate.lifespan + fate.period <= contestLimit(board);
  const lifespan = isRanked ? fate.lifespan : undefined;
  return useRead(board && api.appraisal({ rule: ruleText(rule), rows: jsonRowsOf(board), lifespan }), {
    followMs: 10_000,
  });
}

function Appraisal({ value, error, rule }: ReturnType<typeof useAppraisal> & { rule: Rule }) {
  if (error) return <p class="caution">Whether it is a copy is not known. {error}</p>;
  if (!value) return null;
  if (value.copy_of !== null) {
    return (
      <p class="caution">
        This is a copy of <GameLink game={value.copy_of} />, shifted, rotated or mirrored. It would not be
        ranked.
      </p>
    );
  }
  return (
    <p class="quiet">
      {value.rank === null
        ? "It is not a copy. Its rank is not known until the node has run it further."
        : `It would rank ${number(value.rank)} of ${number(value.ranked + 1)} under ${ruleText(rule)}.`}
      {!value.complete && " The node has not scored every game yet, so it may still be a copy."}
    </p>
  );
}
