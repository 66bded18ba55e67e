import { useCallback } from "preact/hooks";
import { Thumbnail } from "../board/Thumbnail";
import { cellOf, frameOf } from "../game/frame";
import { Gallery } from "../game/Gallery";
import { api } from "../ledger/api";
import type { EntryRecord } from "../ledger/types";
import { concerns } from "../state/balance";
import { dim } from "../state/connection";
import { paths } from "../state/router";
import { me } from "../state/wallet";
import { Feed } from "../ui/Feed";
import { copy } from "../ui/files";
import { useLoaded, usePages, useTitle } from "../ui/hooks";
import { Name } from "../ui/Name";
import { NameForm } from "../ui/NameForm";
import { Avatar, Card, Paged, Stats, Waiting } from "../ui/parts";
import { Send } from "../ui/Send";
import { useRevision } from "../ui/use-revision";
import { WalletCard } from "../ui/Wallet";

export function NewcomerPage() {
  useTitle("Your account");
  return (
    <div class="page narrow">
      <h1>Your account</h1>
      <WalletCard />
    </div>
  );
}

export function AccountPage({ account }: { account: string }) {
  const mine = account === me.value;
  const title = mine ? "Your account" : `Account ${account.slice(0, 6)}`;
  const revision = useRevision(useCallback((record: EntryRecord) => concerns(record, account), [account]));
  const { value: held, error } = useLoaded(
    useCallback(() => api.account(account), [account]),
    revision,
  );
  const history = usePages(
    useCallback((cursor?: string) => api.transactions(account, { cursor, limit: 10 }), [account]),
    revision,
  );
  useTitle(title);

  return (
    <div class="page">
      <div class="intro">
        <div>
          <h1>
            <Avatar account={account} /> {title}
            <Name of={account} />
          </h1>
          <p class="quiet">
            <code>{account}</code>{" "}
            <button class="plain" onClick={() => void copy(account, "Account")}>
              Copy
            </button>
          </p>
        </div>
      </div>
      <div class="columns">
        <div class="stack">
          {held ? (
            <Stats
              values={{
                Tokens: held.tokens,
                Unused: held.unused_tokens,
                Credits: held.credits,
                Games: held.games,
              }}
            />
          ) : (
            <Waiting error={error} />
          )}
          <Card title="Tokens">
            <Tokens account={account} revision={revision} />
          </Card>
          <Card title="Games">
            <Gallery owner={account} empty="No games owned yet." />
          </Card>
        </div>
        <div class="stack">
          {mine && held && (
            <Card title="Name">
              {held.nonce > 0 ? (
                <NameForm account={account} />
              ) : (
                <p class="quiet">Make a move, and you can choose a name.</p>
              )}
            </Card>
          )}
          {mine && <WalletCard />}
          {me.value && <Send recipient={mine ? "" : account} />}
          <Card title="Moves">
            <Paged pages={history} empty="No moves yet.">
              {(records) => <Feed records={records} />}
            </Paged>
          </Card>
        </div>
      </div>
    </div>
  );
}

/** A token's id is the generation that its minting made, and that generation is its picture. */
async function loadTokens(account: string, cursor?: string) {
  const { items, next } = await api.tokens(account, { cursor, limit: 20 });
  const generations =
    items.length > 0
      ? await api.generationsAt(
          "infinite",
          items.map(({ token }) => token),
        )
      : [];
  const frames = new Map(
    generations.map((served) => [served.generation, frameOf("infinite", served, dim.value)]),
  );
  return { next, items: items.map((token) => ({ ...token, frame: frames.get(token.token) })) };
}

function Tokens({ account, revision }: { account: string; revision: number }) {
  const pages = usePages(
    useCallback((cursor?: string) => loadTokens(account, cursor), [account]),
    revision,
  );
  return (
    <Paged pages={pages} empty="No tokens yet. Each Evolve of Infinite earns one.">
      {(tokens) => (
        <ul class="tiles small">
          {tokens.map(({ token, used, frame }) => (
            <li key={token}>
              <a href={paths.generation("infinite", token)}>
                {frame && (
                  <Thumbnail
                    board={frame.board}
                    revived={frame.revived.map(cellOf)}
                    label={`Generation ${token}`}
                  />
                )}
                <strong>Token {token}</strong>
              </a>
              <small>
                {used ? (
                  <a class="revived" href={paths.generation("infinite", used.generation)}>
                    Used in generation {used.generation}, at row {used.row}, column {used.col}
                  </a>
                ) : (
                  "Unused"
                )}
              </small>
            </li>
          ))}
        </ul>
      )}
    </Paged>
  );
}
