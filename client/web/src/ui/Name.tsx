import type { GameId } from "../ledger/types";
import { useName, type Subject } from "../state/names";
import { paths } from "../state/router";
import { gameName } from "../text";

/** A name follows a short account or a game's number and never replaces it, because names are not unique. */
export function Name({ of }: { of: Subject }) {
  const name = useName(of);
  if (!name) return null;
  return (
    <>
      {" "}
      <bdi class="name" title={name}>
        {name}
      </bdi>
    </>
  );
}

export function GameTitle({ game }: { game: GameId }) {
  return (
    <>
      {gameName(game)}
      {game !== "infinite" && <Name of={game} />}
    </>
  );
}

export const GameLink = ({ game }: { game: GameId }) => (
  <a href={paths.game(game)}>
    <GameTitle game={game} />
  </a>
);
