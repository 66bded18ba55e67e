import { useSignal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { BoardView } from "../board/BoardView";
import { WHOLE_BOARD } from "../board/camera";
import { ZoomButtons } from "../board/ZoomButtons";
import { Caption } from "../game/Caption";
import { choice, revivable, toggleChoice } from "../game/choice";
import { EvolveButton } from "../game/EvolveButton";
import type { Frame } from "../game/frame";
import { GiveLife, GiveLifeButton } from "../game/GiveLife";
import { SpawnProgress } from "../game/SpawnProgress";
import { Ranking } from "../game/Ranking";
import { Timeline } from "../game/Timeline";
import { useGame, type LiveGame } from "../game/use-game";
import { usePlayback } from "../game/use-playback";
import { encodeDraft } from "../lab/link";
import { factsOf } from "../ledger/calls";
import type { GameId } from "../ledger/types";
import { moves } from "../state/moves";
import { useRead } from "../state/reads";
import { paths } from "../state/router";
import { me } from "../state/wallet";
import { count, gameName, number } from "../text";
import { gameCheck, spawningCheck } from "../trust/checks";
import { latestMovesIn } from "../trust/lists";
import { Feed } from "../ui/Feed";
import { useTitle } from "../ui/hooks";
import { Missing } from "../ui/Missing";
import { GameTitle } from "../ui/Name";
import { NameForm } from "../ui/NameForm";
import { Card, Empty, Failure, Player, Stats, Waiting } from "../ui/parts";
import { ListProof, UnprovableNote, Proof, SaveProof } from "../ui/Proof";
import { BackupReminder } from "../ui/Wallet";

export function GamePage({ id, generation }: { id: GameId; generation?: number }) {
  const { value: game, error, readAt } = useGame(id);
  useTitle(gameName(id));
  if (game === null)
    return (
      <Missing about={`game ${id}`} readAt={readAt}>
        There is no game {id} yet.
      </Missing>
    );
  return game ? <Stage game={game} linked={generation} readAt={readAt} /> : <Waiting error={error} />;
}

function Stage({ game, linked, readAt }: { game: LiveGame; linked?: number; readAt: number }) {
  const playback = usePlayback(game, linked);
  const camera = useSignal(WHOLE_BOARD);
  const { frame, position = 0, isLoading, isMissing, error } = playback;
  const [board, cells] = [game.head.board, choice.value];
  const chosen = useMemo(() => revivable(board, cells), [board, cells]);
  if (!frame) return <Waiting error={error} />;

  const { info, head } = game;
  const [id, infinite] = [info.game, info.game === "infinite"];
  const isNewest = frame === head && !isLoading;
  const chooses = infinite && isNewest;
  const check = gameCheck({ ...info, generation: head.generation }, head.board);
  const evolve = (
    <EvolveButton game={id} onPress={() => playback.position !== undefined && playback.seek(Infinity)} />
  );
  return (
    <div class="stage">
      <section class="hero" aria-label="Board" aria-busy={isLoading}>
        <Caption frame={frame} playback={playback} isNewest={isNewest} check={check} readAt={readAt} />
        {isMissing && (
          <Failure>There is no generation {number(position)} in this game. This is the newest.</Failure>
        )}
        {error && <Waiting error={`Generation ${number(position)} has not loaded. ${error}`} />}
        <BoardView
          board={frame.board}
          previous={frame.previous}
          revived={frame.revived}
          chosen={chooses ? chosen : undefined}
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
        {infinite ? (
          <div class="action-bar">
            {evolve}
            <GiveLifeButton head={head} viewingPast={!isNewest} />
          </div>
        ) : (
          <>
            {evolve}
            <SpawnProgress />
          </>
        )}
      </div>

      <div class="side">
        {infinite && <GiveLife head={head} viewingPast={!isNewest} />}
        <BackupReminder />
        {id === "infinite" ? (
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
        <UnprovableNote>The graph, scores and counts other than generations</UnprovableNote>
        <Moves id={id} />
      </div>
    </div>
  );
}

function Moves({ id }: { id: GameId }) {
  const { value: page, error, readAt } = useRead(latestMovesIn(id), { followMs: 1000 });
  const own = moves.value.filter(({ calls }) => calls.some((call) => factsOf(call).game === id));
  return (
    <Card title="Moves" aside={<SaveProof about={`game ${id}`} />}>
      <Feed
        records={page?.items}
        moves={own}
        belongs={({ events }) => events.some(({ game }) => game === id)}
      />
      {!page && <Waiting error={error} />}
      {page?.items.length === 0 && own.length === 0 && <Empty>No moves yet. Make the first.</Empty>}
      {page?.checks && <ListProof checks={page.checks} readAt={readAt} />}
    </Card>
  );
}

function Facts({ id, game: { info, rule, head }, frame }: { id: number; game: LiveGame; frame: Frame }) {
  return (
    <Card
      title="About"
      aside={<a href={`${paths.lab}#${encodeDraft({ board: frame.board, rule })}`}>Open in the lab</a>}
    >
      <dl class="facts">
        <dt>Owner</dt>
        <dd>{info.owner ? <Player account={info.owner} /> : "Nobody: it came with the ledger"}</dd>
        <dt>Rule</dt>
        <dd>{info.rule}</dd>
        <Ranking game={info} />
        <dt>Players</dt>
        <dd>{number(info.players)}</dd>
        <dt>Generations</dt>
        <dd>{number(head.generation)}</dd>
        <dt>Spawned in</dt>
        <dd>
          <a href={paths.entry(info.entry)}>entry {number(info.entry)}</a>{" "}
          <Proof checks={[spawningCheck(id, info.entry)]} />
        </dd>
      </dl>
      {info.owner === me.value && <NameForm account={info.owner} game={id} />}
    </Card>
  );
}
