import { useSignal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import type { Page } from "@sdk/ledger/api";
import { factsOf } from "@sdk/ledger/calls";
import type { EntryRecord, GameId } from "@sdk/ledger/types";
import { isPaced } from "@sdk/session/submit";
import { BoardView, ZoomButtons } from "../board/BoardView";
import { WHOLE_BOARD } from "../board/camera";
import { GiveLife, GiveLifeButton } from "../game/GiveLife";
import { SpawnProgress } from "../game/SpawnProgress";
import { Timeline } from "../game/Timeline";
import { choice, revivable, toggleChoice } from "../game/choice";
import type { Frame } from "../game/frame";
import { useGame, usePlayback, type LiveGame, type Playback } from "../game/use-game";
import { encodeDraft } from "../lab/link";
import { isOffline, paceEndsAt } from "../state/connection";
import { moves, play } from "../state/moves";
import { useRead } from "../state/reads";
import { paths } from "../state/router";
import { session } from "../state/session";
import { me } from "../state/wallet";
import { count, gameName, number, scoreOf } from "../text";
import { gameCheck, spawningCheck } from "../trust/checks";
import { latestMovesIn } from "../trust/lists";
import { Feed } from "../ui/Feed";
import { Missing } from "../ui/Missing";
import { GameTitle, NameForm, Player } from "../ui/Name";
import { ListProof, Proof, SaveProof, UnprovableNote } from "../ui/Proof";
import { GameRanks } from "../ui/Ranks";
import { BackupReminder } from "../ui/Wallet";
import { Card, Empty, Fact, Failure, Stats, useTicks, useTitle, Waiting, type Parent } from "../ui/parts";

const FEED_MS = 1000;
const BUSY_FEED_MS = 4000;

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
        <Caption frame={frame} playback={playback} isNewest={isNewest}>
          <Proof checks={[...frame.checks, check]} readAt={readAt} />
        </Caption>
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

type CaptionProps = Parent & { playback: Playback; frame: Frame; isNewest: boolean };

function Caption({ frame, playback: { position, isLoading }, isNewest, children }: CaptionProps) {
  const population = frame.board.population();
  const following = position === undefined;
  return (
    <div class="caption row">
      <h2 aria-live={following ? "polite" : "off"}>Generation {number(frame.generation)}</h2>
      {children}
      {following && !isOffline.value && <span class="tag live">Live</span>}
      {isLoading ? <span class="tag">Loading…</span> : !isNewest && <span class="tag">History</span>}
      <small>
        {population === 0 ? "Extinct" : `${number(population)} alive`}
        {frame.revived.length > 0 && <span class="revived"> · {number(frame.revived.length)} revived</span>}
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

function EvolveButton({ game, onPress }: { game: GameId; onPress: () => void }) {
  const infinite = game === "infinite";
  const waiting = infinite ? moves.value.find((move) => !move.failure && isPaced(session, move)) : undefined;
  const seconds = infinite
    ? Math.ceil(((waiting?.turnAt ?? paceEndsAt.value) - performance.now()) / 1000)
    : 0;
  useTicks(seconds > 0 ? 200 : undefined);

  function evolve() {
    if (waiting) return;
    onPress();
    void play([{ call: "evolve", game }]);
  }

  let words = seconds > 0 ? `Evolve in ${seconds} s` : "Evolve";
  if (waiting) words = seconds > 0 ? `In line: your turn in ${seconds} s` : "Taking your turn…";
  // This avoids `disabled`, which would drop the keyboard focus after every move.
  return (
    <button class="primary large evolve" aria-disabled={Boolean(waiting)} onClick={evolve}>
      {words}
    </button>
  );
}

/** A page of moves that is replaced whole every second cannot be read, and is the screen's most costly work. */
function feedPauseMs({ items, next }: Page<EntryRecord>): number {
  const spanMs = (items[0]?.time ?? 0) - (items.at(-1)?.time ?? 0);
  return next !== null && spanMs < FEED_MS ? BUSY_FEED_MS : FEED_MS;
}

function Moves({ id }: { id: GameId }) {
  const { value: page, error, readAt } = useRead(latestMovesIn(id), { followMs: feedPauseMs });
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
  const found = info.found ?? info.entry;
  return (
    <Card
      title="About"
      aside={<a href={`${paths.lab}#${encodeDraft({ board: frame.board, rule })}`}>Open in the lab</a>}
    >
      <dl class="facts">
        <Fact name="Owner">
          {info.owner ? <Player account={info.owner} /> : "Nobody: it came with the ledger"}
        </Fact>
        <Fact name="Rule">{info.rule}</Fact>
        <Fact name="Fate">{scoreOf(info)}</Fact>
        <GameRanks game={info} />
        <Fact name="Players">{number(info.players)}</Fact>
        <Fact name="Generations">{number(head.generation)}</Fact>
        <Fact name="Found in">
          <a href={paths.entry(found)}>entry {number(found)}</a>
          {found === info.entry ? ", with no claim" : ", by a claim"}
        </Fact>
        <Fact name="Spawned in">
          <a href={paths.entry(info.entry)}>entry {number(info.entry)}</a>{" "}
          <Proof checks={[spawningCheck(id, info.entry, found)]} />
        </Fact>
      </dl>
      {info.owner === me.value && <NameForm account={info.owner} game={id} />}
    </Card>
  );
}
