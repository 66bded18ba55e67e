import { useEffect, useRef, useState } from "preact/hooks";
import { CLASSES } from "@sdk/life/contest";
import { resize } from "@sdk/life/edit";
import { ruleText, suitsLedger } from "@sdk/life/rule";
import type { Goal } from "@sdk/life/search";
import { api } from "../api";
import { Thumbnail } from "../board/canvas";
import { dim, isOffline, ledger } from "../state/connection";
import { useRead } from "../state/reads";
import { randomId, stored } from "../state/storage";
import { attempt, notify } from "../state/toasts";
import { count, number } from "../text";
import { Button, Card, Segments } from "../ui/parts";
import { loadSearches, newSearch, save, searches, slotOf, type SavedSearch } from "./saved-searches";
import { running, startSearching, stopSearching } from "./searching";
import { editor, openDraft, requireTypedRule } from "./session";

/** Early in a search the best start changes many times a second. */
const RANK_SETTLE_MS = 300;

const chosenClass = stored("search-class");
const choiceOf = (maxCells?: number) => (maxCells ? `at most ${maxCells}` : "any");
const CHOICES = Object.fromEntries(
  [undefined, ...[...CLASSES].reverse()].map((most) => [
    choiceOf(most),
    most ? `≤ ${most} cells` : "Any size",
  ]),
);

const chosenGoal = (): Goal => ({
  side: dim.value,
  rule: editor.rule,
  maxCells: CLASSES.find((most) => choiceOf(most) === chosenClass.text.value),
});

/** The edits stay in the smallest class that the drawing is in. */
function drawingGoal(): Goal {
  const drawing = resize(editor.draft.value.board, { width: dim.value, height: dim.value });
  const population = drawing.population();
  if (population === 0) throw new Error("The board is empty. Draw something to improve.");
  return { ...chosenGoal(), maxCells: CLASSES.find((most) => population <= most), drawing };
}

function start(improves: boolean): void {
  requireTypedRule();
  if (!suitsLedger(editor.rule))
    throw new Error("A search needs a rule of 4, 6 or 8 neighbours, as the ledger does.");
  const goal = improves ? drawingGoal() : chosenGoal();
  const earlier = searches.value[slotOf(goal, improves)];
  const resumes = earlier && (!goal.drawing || earlier.goal.drawing?.equals(goal.drawing));
  startSearching(resumes ? earlier : newSearch(goal, improves ? randomId() : undefined));
}

export function SearchCard() {
  const { maxCells } = chosenGoal();
  const [isLoaded, setIsLoaded] = useState(false);
  useEffect(() => void loadSearches().then(() => setIsLoaded(true)), []);
  // A search is for the ledger's board size, so it waits for the node's first answer.
  const isReady = isLoaded && (ledger.value !== undefined || isOffline.value);
  return (
    <Card title="Search for a start" aside={<small>under {ruleText(editor.rule)}</small>}>
      <div class="stack search-class">
        <Segments label="Class" choices={CHOICES} chosen={choiceOf(maxCells)} onChoose={chosenClass.set} />
      </div>
      <SearchPanel improves={false} isReady={isReady} />
      <p class="quiet">Or try small edits of the start that is on the board.</p>
      <SearchPanel improves isReady={isReady} />
    </Card>
  );
}

function SearchPanel({ improves, isReady }: { improves: boolean; isReady: boolean }) {
  const slot = slotOf(chosenGoal(), improves);
  const search = searches.value[slot];
  const isRunning = running.value?.slot === slot;
  // No search goes on unseen, after the player has chosen another rule, class or page.
  useEffect(() => () => (running.peek()?.slot === slot ? stopSearching() : undefined), [slot]);
  const panel = useRef<HTMLDivElement>(null);
  // On a phone, the result may appear below the edge of the screen.
  const hasBest = search?.best !== undefined;
  useEffect(() => {
    if (isRunning) panel.current?.scrollIntoView({ block: "nearest" });
  }, [isRunning, hasBest]);

  const hasBegun = search && (search.tried > 0 || search.best);
  const idleText = improves ? "Improve this one" : hasBegun ? "Resume the search" : "Find a long-lived start";
  return (
    <div
      ref={panel}
      class="stack tight"
      role="group"
      aria-label={improves ? "Edits of your drawing" : "Random starts"}
    >
      <Button disabled={!isReady} onClick={() => attempt(isRunning ? stopSearching : () => start(improves))}>
        {isRunning ? `Stop ${improves ? "improving" : "searching"}` : idleText}
      </Button>
      {search && (hasBegun || isRunning) && <Result search={search} isRunning={isRunning} />}
    </div>
  );
}

function startOver({ goal, best }: SavedSearch): void {
  save(newSearch(goal, randomId()));
  if (best) notify("Its best start is under Earlier drafts.");
}

function Result({ search, isRunning }: { search: SavedSearch; isRunning: boolean }) {
  const { goal, best, tried, givenUp } = search;
  const counts = (
    <p class="quiet">
      {count(tried, goal.drawing ? "edit" : "start")} tried.{" "}
      {givenUp > 0 && `${number(givenUp)} did not settle in time.`}
    </p>
  );
  if (!best || goal.drawing?.equals(best.board)) {
    return (
      <div class="find">
        {best
          ? `No edit has outlived your drawing’s ${count(best.lifespan, "generation")} yet.`
          : goal.drawing && tried === 0
            ? "Running your drawing first…"
            : "Nothing has settled yet."}
        {counts}
      </div>
    );
  }

  const { board, lifespan } = best;
  const putOnBoard = () => {
    stopSearching();
    openDraft({ board, rule: goal.rule });
    // On a phone, the board and Spawn are above this card.
    scrollTo(0, 0);
  };
  return (
    <div class="start find">
      <Thumbnail
        board={board}
        label={`The best start so far, with ${count(board.population(), "live cell")}`}
      />
      <div>
        <div aria-live={isRunning ? "off" : "polite"}>
          <strong>Lives {count(lifespan, "generation")}</strong>
          <Rank goal={goal} lifespan={lifespan} />
        </div>
        {counts}
        <div class="row wrap">
          <button class="plain" onClick={putOnBoard}>
            Put it on the board
          </button>
          {!isRunning && (
            <button class="plain" onClick={() => startOver(search)}>
              Start over
            </button>
          )}
        </div>
      </div>
    </div>
  );
}

/** The node learns only the lifespan, so it cannot say whether the start is a copy. */
function Rank({ goal: { rule, maxCells }, lifespan }: { goal: Goal; lifespan: number }) {
  const { value, error } = useRead(api.rank({ lifespan, rule: ruleText(rule), max_cells: maxCells }), {
    followMs: 5000,
    settleMs: RANK_SETTLE_MS,
  });
  if (!value?.rank) return <p class="rank">{error ? "Its rank is not known." : "Asking for its rank…"}</p>;
  return (
    <p class="rank">
      Would rank {number(value.rank)} of {number(value.ranked + 1)}
      {maxCells && ` with at most ${maxCells} cells`}, unless it is a copy.
    </p>
  );
}
