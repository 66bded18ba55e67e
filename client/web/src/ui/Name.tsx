import type { GameId } from "@sdk/ledger/types";
import { giveName, useName, type Subject } from "../state/names";
import { paths } from "../state/router";
import { notify } from "../state/toasts";
import { me } from "../state/wallet";
import { gameName, shortKey } from "../text";
import { Form } from "./parts";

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

/** A colour of an account's own, so that players can be told apart at a glance. */
export function Avatar({ account }: { account: string }) {
  const hue = (at: number) => `hsl(${parseInt(account.slice(at, at + 3), 16) % 360} 65% 58%)`;
  return <span class="avatar" style={{ background: `linear-gradient(135deg, ${hue(0)}, ${hue(3)})` }} />;
}

export function Player({ account }: { account: string }) {
  return (
    <a class="player" href={paths.account(account)} title={account}>
      <Avatar account={account} />
      {account === me.value ? <strong>you</strong> : <code>{account.slice(0, 6)}</code>}
      <Name of={account} />
    </a>
  );
}

export const Key = ({ of }: { of: string }) => <code title={of}>{shortKey(of)}</code>;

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

/** For the player's own account, or a game that it owns. */
export function NameForm({ account, game }: { account: string; game?: number }) {
  const current = useName(game ?? account);
  async function submit(field: (name: string) => string) {
    // Only an empty field removes the name. One of spaces alone is refused.
    const name = field("name").trim() || field("name");
    await giveName(name, game);
    notify(name ? "Name saved." : "Name removed.");
  }
  return (
    <Form class="row bottom" onSubmit={submit}>
      <label class="grow">
        {game === undefined ? "Your name, for all to see" : "Name this game"}
        <input name="name" dir="auto" defaultValue={current} />
      </label>
      <button>Save name</button>
    </Form>
  );
}
