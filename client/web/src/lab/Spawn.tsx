import type { ComponentChildren } from "preact";
import { useCallback, useState } from "preact/hooks";
import { api } from "../ledger/api";
import { boardHash, jsonRowsOf } from "../ledger/rows";
import type { EntryRecord } from "../ledger/types";
import { sizeText } from "../life/board";
import { resize } from "../life/edit";
import { ruleText, suitsLedger } from "../life/rule";
import { balance } from "../state/balance";
import { dim, link, spawnCost } from "../state/connection";
import { play } from "../state/moves";
import { navigate, paths } from "../state/router";
import { sleep } from "../state/timing";
import { attempt } from "../state/toasts";
import { count, number } from "../text";
import { useLoaded } from "../ui/hooks";
import { GameTitle } from "../ui/Name";
import { useRevision } from "../ui/use-revision";
import { editor } from "./bench";
import { Prospect, useProspect } from "./Prospect";
import { useFate } from "./use-fate";

/** The node is asked about a start only once the player's hand has left it alone this long. */
const SETTLE_MS = 200;

const spawns = ({ events }: EntryRecord) => events.some(({ event }) => event === "spawned");

/** The draft's fate, all that stands between it and the ledger, and the button that puts it there. */
export function Spawn() {
  const { board, rule } = editor.draft.value;
  const [size, cost, credits] = [
    { width: dim.value, height: dim.value },
    spawnCost.value,
    balance.value.credits,
  ];
  const rightSize = sizeText(board) === sizeText(size);
  const { fate, words, done } = useFate(board, rule);
  const [spawning, setSpawning] = useState(false);

  const findTwins = useCallback(async () => {
    await sleep(SETTLE_MS);
    if (!rightSize || editor.draft.peek().board !== board) return [];
    return (await api.games({ start: boardHash(board), limit: 1 })).items;
  }, [board, rightSize]);
  const revision = useRevision(spawns);
  const { value: twins, error } = useLoaded(findTwins, revision);
  const twin = twins?.[0]?.game;
  const isCandidate = done && rightSize && suitsLedger(rule) && twins?.length === 0 && link.value !== "lost";
  const prospect = useProspect(isCandidate ? board : undefined, rule, fate, revision);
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
        You need {count(cost - credits, "more credit")}. <a href="/games">Evolve a Creator game</a>.
      </>
    ),
    link.value === "lost" ? "The node cannot be reached." : error,
  ].filter(Boolean);

  async function spawn() {
    setSpawning(true);
    const record = await play([{ call: "spawn", rule: ruleText(rule), rows: jsonRowsOf(board) }]);
    setSpawning(false);
    if (record?.events[0]) navigate(paths.game(record.events[0].game));
  }

  const diesAtOnce = fate?.settled && fate.population === 0 && fate.period === 1 && fate.lifespan <= 1;
  return (
    <>
      <p class="fate" aria-live="polite">
        {words} {fate?.settled && fate.lifespan > 0 && `Peaks at ${number(fate.peakPopulation)}.`}
      </p>
      <button
        class="primary large"
        disabled={obstacles.length > 0 || !isAppraised || spawning}
        onClick={() => void spawn()}
      >
        Spawn for {count(cost, "credit")}
      </button>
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
