import { isLocalForkKey } from "../ledger/founding.js";
import { ownRefusal } from "../ledger/http.js";
import { boardOf } from "../ledger/rows.js";
import { MAX_CALLS } from "../ledger/transaction.js";
import type { AccountKey, Call, GameEvent, GameId, KeyRole } from "../ledger/types.js";
import type { Board } from "../life/board.js";
import { requireChanged } from "../session/key-changes.js";
import { sendName } from "../session/names.js";
import { provedKeys } from "../session/proved.js";
import type { Spawned } from "../session/spawn.js";
import { count } from "../text.js";
import { checkedCalls, gameId, hexKey, requireKnown, wholeNumber } from "./arguments.js";
import { Connection, type Options } from "./connection.js";
import { entryOf, type Entry } from "./entry.js";
import { follow, type Following } from "./follow.js";
import { Mover } from "./moves.js";
import { provedAccount, provedGame, provedToken, uncheckedReads } from "./reads.js";
import type { ProvedAccount, ProvedGame, ProvedToken } from "./reads.js";
import { Spawner, type SpawnOptions, type Start } from "./spawns.js";
import { Wallet } from "./wallet.js";

/** Checks the ledger at this address against the key and the history that were seen before. */
export async function connect(url: string | URL, options: Options = {}): Promise<World> {
  if (options.wallet !== undefined && !(options.wallet instanceof Wallet))
    throw new TypeError("The wallet must be a Wallet, such as Wallet.load(path) gives.");
  return new World(await Connection.open(url, options), options.wallet);
}

function requirePresent(options: unknown): void {
  if (typeof options === "object")
    throw new TypeError("A seal proves only the present. For `at`, use the same read of world.unchecked.");
}

/** A cell of Infinite, and the token to pay with. Without one, the account's lowest unused token is taken. */
interface Revival {
  row: number;
  col: number;
  token?: number;
}

/** One ledger, at one node. Moves return once they are proved to be in the log, and reads return what a seal proves. */
export class World {
  /** The ledger's id. */
  readonly id: string;
  /** The ledger's verifier key. */
  readonly key: string;
  readonly dim: number;
  readonly spawnCost: number;
  /** Whether this is a local fork, where nothing counts in the real world. */
  readonly isLocalFork: boolean;
  /** Reads that believe the node. They are quicker, and have more fields. */
  readonly unchecked: ReturnType<typeof uncheckedReads>;
  readonly #connection: Connection;
  readonly #player?: { mover: Mover; spawner: Spawner };

  /** Programs use `connect`. */
  constructor(connection: Connection, wallet?: Wallet) {
    this.#connection = connection;
    ({ id: this.id, key: this.key } = connection.founding);
    ({ dim: this.dim, spawn_cost: this.spawnCost } = connection.info());
    this.isLocalFork = isLocalForkKey(this.key);
    this.unchecked = uncheckedReads(connection.api, (account) => this.#accountOr(account));
    const mover = wallet && new Mover(connection, wallet);
    this.#player = mover && { mover, spawner: new Spawner(connection, mover) };
  }

  /** Throws if `connect` was given none. */
  get wallet(): Wallet {
    return this.#playing.mover.wallet;
  }

  get #playing() {
    if (this.#player) return this.#player;
    throw new TypeError("That needs a wallet. Give one to connect().");
  }

  #accountOr(account?: string): string {
    return account === undefined ? this.wallet.account : hexKey(account);
  }

  /** Makes one transaction of 1 to 64 calls, which are applied all or none. */
  async send(calls: Call | Call[]): Promise<Entry> {
    const checked = checkedCalls(calls);
    return entryOf(await this.#playing.mover.play(() => checked));
  }

  /** Advances a game. Infinite pays a token for each step, and a Creator game a credit. */
  async evolve(game: GameId = "infinite", options: { times?: number } = {}): Promise<Entry> {
    const times = wholeNumber(requireKnown(options, "times").times ?? 1, "times", 1);
    if (times > MAX_CALLS) throw new TypeError(`One transaction can evolve at most ${MAX_CALLS} times.`);
    return this.send(Array<Call>(times).fill({ call: "evolve", game: gameId(game) }));
  }

  /** Revives cells of Infinite. With a game as `expect`, it is refused as `stale_board` if the board has changed. */
  async giveLife(
    cells: Revival | Revival[],
    options: { expect?: Pick<ProvedGame, "generation" | "board_hash"> } = {},
  ): Promise<Entry> {
    const { expect } = requireKnown(options, "expect");
    const revivals = [cells].flat().map((cell) => ({ ...requireKnown(cell, "row", "col", "token") }));
    const callsOf = async (): Promise<Call[]> => {
      const spare = await this.#spareTokens(revivals);
      const calls = revivals.map(
        ({ row, col, token = spare.shift() }) => ({ call: "give_life", token, row, col }) as Call,
      );
      if (!expect) return calls;
      return [
        { call: "expect", game: "infinite", generation: expect.generation, board_hash: expect.board_hash },
        ...calls,
      ];
    };
    return entryOf(await this.#playing.mover.play(callsOf));
  }

  async #spareTokens(revivals: Revival[]): Promise<number[]> {
    const named = revivals.flatMap(({ token }) => token ?? []);
    const needed = revivals.length - named.length;
    if (needed === 0) return [];
    const unused = await this.unchecked.tokens(undefined, { unused: true, limit: revivals.length });
    const spare = unused.map(({ token }) => token).filter((token) => !named.includes(token));
    if (spare.length >= needed) return spare;
    throw ownRefusal(
      "unknown_token",
      `You need ${count(needed - spare.length, "more token")}. Evolve Infinite to earn one.`,
    );
  }

  /** Claims a start, proves the claim, and only then shows and spawns it. Calling it again never pays twice. */
  async spawn(start: Start, options: SpawnOptions = {}): Promise<Spawned> {
    return this.#playing.spawner.spawn(start, options);
  }

  /** The file that shows `lifeledger verify` when you knew this start, if `spawn` got as far as its claim. */
  claimFile(start: Start, options: Pick<SpawnOptions, "rule"> = {}): string | undefined {
    return this.#playing.spawner.claimFile(start, options);
  }

  async sendToken(token: number, to: string): Promise<Entry> {
    return this.send({ call: "send_token", token: wholeNumber(token, "A token"), to });
  }

  async sendCredits(amount: number, to: string): Promise<Entry> {
    return this.send({ call: "send_credits", amount: wholeNumber(amount, "An amount"), to });
  }

  /** Lets a public key sign for the account, until a time in Unix milliseconds. Returns the account's proved keys. */
  async grant(key: string, role: KeyRole, options: { until?: number } = {}): Promise<AccountKey[]> {
    const { until } = requireKnown(options, "until");
    if (until !== undefined && wholeNumber(until, "until") < this.#connection.nodeTime())
      throw new TypeError("until is in the past. It is a time in Unix milliseconds, as Date.now() gives.");
    // Unlike a revocation, it is signed for one nonce. A spare signature could bring the key back later.
    const call = { call: "grant", key: hexKey(key, "A key"), role, until } as const;
    const { index } = await this.send(call);
    return requireChanged(await provedKeys(this.#connection, this.wallet.account, index), call);
  }

  /** It gets through even while that key keeps moving. Returns the account's proved keys. */
  async revoke(key: string): Promise<AccountKey[]> {
    return this.#playing.mover.revoke(hexKey(key, "A key"));
  }

  /** Names the account, or a game that it owns. An empty name removes the one that it has. */
  async name(name: string, options: { game?: number } = {}): Promise<void> {
    const { game } = requireKnown(options, "game");
    if (typeof name !== "string") throw new TypeError("A name must be a string.");
    await this.#connection.refresh();
    await sendName(this.#connection, this.wallet, { ledger: this.id, game, name });
  }

  /** Asks the node what these calls would do now. Nothing is signed, and the answer is not proved. */
  async simulate(
    calls: Call | Call[],
    options: { showStart?: boolean } = {},
  ): Promise<{ events: (GameEvent & { board: Board })[] }> {
    const checked = checkedCalls(calls);
    if (!requireKnown(options, "showStart").showStart && checked.some(({ call }) => call === "spawn"))
      throw new TypeError(
        "That would show a start to the node, which could take it. To allow it, give showStart: true.",
      );
    const { account: sender, signer } = this.wallet;
    const { events } = await this.#connection.api.simulate({ sender, signer, calls: checked });
    return { events: events.map((event) => ({ ...event, board: boardOf(event.rows) })) };
  }

  /** The default is the wallet's account. Like the next three, it waits for a seal that covers every earlier move. */
  async account(account?: string, options?: never): Promise<ProvedAccount> {
    requirePresent(options);
    return provedAccount(this.#connection, this.#accountOr(account));
  }

  async keys(account?: string, options?: never): Promise<AccountKey[]> {
    requirePresent(options);
    return provedKeys(this.#connection, this.#accountOr(account));
  }

  /** Infinite always exists. Another game is null if the seal proves that there is none. */
  game(game?: "infinite"): Promise<ProvedGame>;
  game(game: GameId): Promise<ProvedGame | null>;
  async game(game: GameId = "infinite", options?: never): Promise<ProvedGame | null> {
    requirePresent(options);
    return provedGame(this.#connection, gameId(game));
  }

  /** Null if the seal proves that there is no such token. */
  async token(token: number, options?: never): Promise<ProvedToken | null> {
    requirePresent(options);
    return provedToken(this.#connection, wholeNumber(token, "A token"));
  }

  /** Gives proved entries in order: first those that are in the log, and then new ones. It outlasts disconnections. */
  follow(options: Following = {}): AsyncGenerator<Entry, void> {
    const { game, account, after, signal } = requireKnown(options, "game", "account", "after", "signal");
    return follow(this.#connection, {
      game: game === undefined ? undefined : gameId(game),
      account: account === undefined ? undefined : hexKey(account),
      after: wholeNumber(after ?? this.#connection.size - 1, "after"),
      signal,
    });
  }
}
