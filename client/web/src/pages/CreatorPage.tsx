import { Gallery } from "../game/Gallery";
import { SpawnProgress } from "../game/SpawnProgress";
import { historyState, paths } from "../state/router";
import { me } from "../state/wallet";
import { BackupReminder } from "../ui/Wallet";
import { Empty, Intro, Segments } from "../ui/parts";

const VIEWS = { all: "All", mine: "Mine" };
const NONE_OWNED =
  "You own no games yet. Earn credits by evolving any game here, then spawn one from the lab.";

export function CreatorPage() {
  const [which, setWhich] = historyState<keyof typeof VIEWS>("games", "all");
  const mine = which === "mine";
  return (
    <div class="page">
      <Intro title="Creator" aside={<SpawnProgress />}>
        Games that players designed. Evolve any of them to earn credits for your own.
      </Intro>
      <BackupReminder />
      <div class="row spread wrap">
        <Segments label="Which games" choices={VIEWS} chosen={which} onChoose={setWhich} />
        <div class="row">
          <a class="button" href={paths.fame()}>
            Hall of fame
          </a>
          <a class="button primary" href={paths.lab}>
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
