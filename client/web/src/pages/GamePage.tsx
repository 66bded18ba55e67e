import { useSignal } from "@preact/signals";
import { useEffect, useLayoutEffect, useMemo } from "preact/hooks";
import { BoardView } from "../board/BoardView";
import { WHOLE_BOARD } from "../board/camera";
import { ZoomButtons } from "../board/ZoomButtons";
import { revivable, toggleChoice } from "../game/choice";
import { EvolveButton } from "../game/EvolveButton";
import { cellOf, gameName, type Frame } from "../game/frame";
import { GiveLife } from "../game/GiveLife";
import { LiveGame, type GameState } from "../game/live-game";
import { Playback } from "../game/playback";
import { SpawnProgress } from "../game/SpawnProgress";
import { Standing } from "../game/Standing";
import { Timeline } from "../game/Timeline";
import { draftLink } from "../lab/link";
import type { GameId } from "../ledger/types";
import { link } from "../state/connection";
import { moves } from "../state/moves";
import { paths, replaceAddress, route } from "../state/router";
import { me } from "../state/wallet";
import { count, number } from "../text";
import { Feed } from "../ui/Feed";
import { useTitle } from "../ui/hooks";
import { GameTitle } from "../ui/Name";
import { NameForm } from "../ui/NameForm";
import { Card, Empty, Failure, Player, Stats, Waiting } from "../ui/parts";
import { BackupReminder } from "../ui/Wallet";

/** Browsers limit how often a page may rewrite its address. */
const ADDRESS_DELAY_MS = 300;

export function GamePage({ id, generation }: { id: GameId; generation?: number }) {
  const playback = useMemo(() => new Playback(new LiveGame(id)), [id]);
  const [game, frame] = [playback.game.state.value, playback.frame.value];
  const [position, visit] = [playback.position.value, route.value];
  const camera = useSignal(WHOLE_BOARD);
  useTitle(gameName(id));

  useEffect(() => {
    const stopFollowing = playback.game.follow();
    return () => {
      stopFollowing();
      playback.pause();
    };
  }, [playback]);
  useLayoutEffect(() => {
    playback.pause();
    playback.show(generation);
  }, [playback, generation, visit]);
  // The generation asked for can be fetched once the game has loaded, or has moved past it.
  const isPast = game !== undefined && position !== undefined && position < game.head.generation;
  useEffect(() => playback.refresh(), [playback, isPast]);
  useEffect(() => {
    const address = position === undefined ? paths.game(id) : paths.generation(id, position);
    const timer = setTimeout(() => replaceAddress(address), ADDRESS_DELAY_MS);
    return () => clearTimeout(timer);
  }, [id, position]);

  if (!game || !frame) return <Waiting error={playback.game.error.value} />;
  const { info, head } = game;
  const infinite = id === "infinite";
  const isNewest = frame.generation === head.generation;
  const missing = position !== undefined && (position > head.generation || position < info.first_generation);
  const chooses = infinite && isNewest;
  const ownMoves = moves.value.filter(({ calls }) =>
    calls.some((call) => ("game" in call ? call.game === id : infinite && call.call === "give_life")),
  );

  return (
    <div class="stage">
      <section class="hero" aria-label="Board">
        <Caption frame={frame} following={position === undefined} isNewest={isNewest} />
        {missing && (
          <Failure>There is no generation {number(position)} in this game. This is the newest.</Failure>
        )}
        {playback.error.value && <Failure>{playback.error.value}</Failure>}
        <BoardView
          board={frame.board}
          previous={frame.previous}
          revived={frame.revived.map(cellOf)}
          chosen={chooses ? revivable(frame.board) : []}
          label={`${gameName(id)} at generation ${frame.generation}, with ${count(frame.board.population(), "live cell")}.`}
          onPick={chooses ? (cell) => toggleChoice(frame.board, cell) : undefined}
          camera={camera}
        />
        <Timeline game={game} playback={playback}>
          <ZoomButtons camera={camera} board={frame.board} />
        </Timeline>
      </section>

      <div class="lead">
        <h1>
          <GameTitle game={id} />
        </h1>
        <p class="quiet">
          {infinite
            ? "One board, shared by everyone. Evolve it to earn a token, and spend tokens to bring cells to life."
            : "Evolve this game to earn a credit."}
        </p>
        <EvolveButton game={id} onPress={() => playback.seek(Infinity)} />
        {!infinite && <SpawnProgress />}
      </div>

      <div class="side">
        {infinite && <GiveLife head={head} viewingPast={!isNewest} />}
        {infinite ? (
          <Stats
            values={{
              Generations: head.generation,
              "Lives given": info.lives_given,
              Extinctions: info.extinctions,
              Players: info.players,
            }}
          />
        ) : (
          <Facts id={id} game={game} frame={frame} />
        )}
        <BackupReminder />
        <Card title="Moves">
          {game.feed.length + ownMoves.length > 0 ? (
            <Feed records={game.feed} moves={ownMoves} />
          ) : (
            <Empty>No moves yet. Make the first.</Empty>
          )}
        </Card>
      </div>
    </div>
  );
}

function Caption({ frame, following, isNewest }: { frame: Frame; following: boolean; isNewest: boolean }) {
  const population = frame.board.population();
  const live = following && (link.value === "live" || link.value === "polling");
  return (
    <div class="caption">
      <h2 aria-live={following ? "polite" : "off"}>Generation {number(frame.generation)}</h2>
      {live && <span class="tag live">Live</span>}
      {!isNewest && <span class="tag">History</span>}
      <span class="grow" />
      <small>
        {population === 0 ? "Extinct" : `${number(population)} alive`}
        {frame.revived.length > 0 && <span class="revived"> · {frame.revived.length} revived</span>}
        {frame.evolvedBy && (
          <span class="roomy">
            {" "}
            · <a href={paths.entry(frame.entry)}>evolved</a> by <Player account={frame.evolvedBy} />
          </span>
        )}
      </small>
    </div>
  );
}

function Facts({ id, game: { info, rule, head }, frame }: { id: number; game: GameState; frame: Frame }) {
  return (
    <Card title="About" aside={<a href={draftLink({ board: frame.board, rule })}>Open in the lab</a>}>
      <dl class="facts">
        <dt>Owner</dt>
        <dd>{info.owner ? <Player account={info.owner} /> : "Nobody: it came with the ledger"}</dd>
        <dt>Rule</dt>
        <dd>{info.rule}</dd>
        <Standing id={id} />
        <dt>Players</dt>
        <dd>{number(info.players)}</dd>
        <dt>Generations</dt>
        <dd>{number(head.generation)}</dd>
        <dt>Spawned in</dt>
        <dd>
          <a href={paths.entry(info.entry)}>entry {number(info.entry)}</a>
        </dd>
      </dl>
      {info.owner === me.value && <NameForm account={info.owner} game={id} />}
    </Card>
  );
}
