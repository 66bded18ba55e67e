import { useState } from "preact/hooks";
import { Gallery } from "../game/Gallery";
import { SpawnProgress } from "../game/SpawnProgress";
import { me } from "../state/wallet";
import { useTitle } from "../ui/hooks";
import { Empty } from "../ui/parts";

const NONE_OWNED =
  "You own no games yet. Earn credits by evolving any game here, then spawn one from the lab.";

export function CreatorPage() {
  const [mine, setMine] = useState(false);
  useTitle("Creator");
  return (
    <div class="page">
      <div class="intro">
        <div>
          <h1>Creator</h1>
          <p class="quiet">Games that players designed. Evolve any of them to earn credits for your own.</p>
        </div>
        <SpawnProgress />
      </div>
      <div class="row spread wrap">
        <div class="segments" role="group" aria-label="Which games">
          <button aria-pressed={!mine} onClick={() => setMine(false)}>
            All
          </button>
          <button aria-pressed={mine} onClick={() => setMine(true)}>
            Mine
          </button>
        </div>
        <div class="row">
          <a class="button" href="/fame">
            Hall of fame
          </a>
          <a class="button primary" href="/lab">
            Design a game
          </a>
        </div>
      </div>
      {mine && !me.value ? (
        <Empty>{NONE_OWNED}</Empty>
      ) : (
        <Gallery owner={mine ? me.value : undefined} empty={mine ? NONE_OWNED : "There are no games yet."} />
      )}
    </div>
  );
}
