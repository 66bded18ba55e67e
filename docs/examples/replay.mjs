// A second implementation of docs/protocol.md and docs/seals.md, which needs only Node.js 18. It replays an
// export, and prints the roots of its log and of its state, to compare with a checkpoint or a seal.
//
//   node replay.mjs EXPORT
//
// It stops at an illegal move. It is an example, not an audit. It keeps everything in memory, parses loosely,
// and does not refuse the unusual keys that Node's signature check accepts and the protocol does not.

/* global console */
import { Buffer } from "node:buffer";
import { createHash, createPublicKey, verify } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import process from "node:process";

const sha256 = (...parts) => parts.reduce((hash, part) => hash.update(part), createHash("sha256")).digest();
const bytes = (...values) => Buffer.from(values);
const hex = (buffer) => buffer.toString("hex");

function need(condition, message) {
  if (!condition) throw new Error(message);
}

// The log

function readEntries(folder) {
  const size = Number(readFileSync(`${folder}/checkpoint`, "utf8").split("\n")[1]);
  const entries = [];
  for (let tile = 0; entries.length < size; tile++) {
    const digits = String(tile).padStart(3 * Math.ceil(String(tile).length / 3), "0");
    const full = `${folder}/tile/entries/${digits.replace(/...(?=.)/g, "x$&/")}`;
    const width = Math.min(256, size - entries.length);
    const bundle = readFileSync(existsSync(full) ? full : `${full}.p/${width}`);
    for (let at = 0, i = 0; i < width; i++) {
      const end = at + 2 + bundle.readUInt16BE(at);
      entries.push(bundle.subarray(at + 2, end));
      at = end;
    }
  }
  return entries;
}

function logRoot(entries) {
  if (entries.length === 1) return sha256(bytes(0), entries[0]);
  let split = 1;
  while (2 * split < entries.length) split *= 2;
  return sha256(bytes(1), logRoot(entries.slice(0, split)), logRoot(entries.slice(split)));
}

// Boards: an array of rows, each a BigInt

const column = (board, col) => 1n << BigInt(board.length - 1 - col);

function boardHash(board) {
  const digits = 2 * Math.ceil(board.length / 8);
  return hex(sha256(Buffer.from(board.map((row) => row.toString(16).padStart(digits, "0")).join(""), "hex")));
}

function leastShift(board) {
  const dim = BigInt(board.length);
  let least = board;
  for (let right = 0n; right < dim; right++) {
    const turned = board.map((row) => (row >> right) | BigInt.asUintN(board.length, row << (dim - right)));
    for (let top = 0; top < dim; top++) {
      const shifted = [...turned.slice(top), ...turned.slice(0, top)];
      const first = shifted.findIndex((row, at) => row !== least[at]);
      if (shifted[first] < least[first]) least = shifted;
    }
  }
  return least;
}

function step(board, rule) {
  const [, born, survives, shape] = rule.match(/^B(\d*)\/S(\d*)([VH]?)$/);
  const dim = board.length;
  const cells = board.map((row) => [...row.toString(2).padStart(dim, "0")].map(Number));
  const at = (row, col) => cells[(row + dim) % dim][(col + dim) % dim];
  const next = (row, col) => {
    let count = at(row - 1, col) + at(row + 1, col) + at(row, col - 1) + at(row, col + 1);
    if (shape !== "V") count += at(row - 1, col - 1) + at(row + 1, col + 1);
    if (shape === "") count += at(row - 1, col + 1) + at(row + 1, col - 1);
    return Number((at(row, col) ? survives : born).includes(count));
  };
  return cells.map((line, row) => BigInt(`0b${line.map((_, col) => next(row, col)).join("")}`));
}

// The contract

function permits(role, signer, [name, key]) {
  if (name === "grant") return role === "owner" && key !== signer;
  if (name === "revoke") return role === "owner" ? key !== signer : key === signer;
  return role !== "play" || !["send_token", "send_credits"].includes(name);
}

class World {
  games = new Map();
  tokens = new Map();
  accounts = new Map();
  starts = new Map();
  keyLists = new Map();
  claims = new Map();

  constructor(genesis) {
    const field = (name) => Number(genesis.toString().match(`\n${name} (\\d+)\n`)[1]);
    this.id = hex(sha256(genesis));
    this.logKeys = [genesis.toString().match(/\nkey (\S+)\n/)[1]];
    this.dim = field("dim");
    this.spawnCost = field("spawn_cost");
    const acorn = Array(this.dim).fill(0n);
    acorn.splice(Math.floor((3 * this.dim) / 8), 3, 32n, 8n, 103n);
    this.games.set("infinite", { owner: "none", rule: "B3/S23", generation: 1, board: [...acorn] });
    this.games.set("0", { owner: "none", rule: "B3/S23", generation: 0, board: acorn });
    this.starts.set(boardHash(acorn), "0");
  }

  account(key) {
    if (!this.accounts.has(key)) this.accounts.set(key, { nonce: 0, credits: 0, tokens: 0, unused: 0, games: 0 });
    return this.accounts.get(key);
  }

  keysOf(account) {
    return this.keyLists.get(account) ?? new Map([[account, { role: "owner", until: "never" }]]);
  }

  game(name) {
    need(this.games.has(name), "unknown_game");
    return this.games.get(name);
  }

  /** Adds a token to its owner's counts, or subtracts it if `sign` is -1. */
  count(token, sign) {
    this.account(token.owner).tokens += sign;
    if (!token.used) this.account(token.owner).unused += sign;
  }

  changeToken(sender, id, change) {
    const token = this.tokens.get(id);
    need(token?.owner === sender, token ? "not_token_owner" : "unknown_token");
    need(!(change.used && token.used), "token_used");
    this.count(token, -1);
    this.count(Object.assign(token, change), 1);
  }

  spend(sender, amount) {
    need((this.account(sender).credits -= amount) >= 0, "insufficient_credits");
  }

  board(rows) {
    const board = rows.map(BigInt);
    need(board.length === this.dim && board.every((row) => row >> BigInt(this.dim) === 0n), "bad_board");
    return board;
  }

  spawn(sender, rule, board) {
    need(!this.starts.has(boardHash(board)), "duplicate_game");
    this.spend(sender, this.spawnCost);
    const name = String(this.starts.size);
    this.starts.set(boardHash(board), name);
    this.games.set(name, { owner: sender, rule, generation: 0, board });
    this.account(sender).games += 1;
    return `spawned ${name} ${boardHash(board)}`;
  }

  /** Each call returns its event line, if it has one. */
  calls = {
    evolve: (sender, name) => {
      const game = this.game(name);
      game.board = step(game.board, game.rule);
      game.generation += 1;
      if (name === "infinite") {
        const token = { owner: sender, used: false };
        this.tokens.set(String(game.generation), token);
        this.count(token, 1);
      } else this.account(sender).credits += 1;
      return `evolved ${name} ${game.generation} ${boardHash(game.board)}\n`;
    },
    give_life: (sender, id, row, col) => {
      const { board, generation } = this.game("infinite");
      this.changeToken(sender, id, { used: true });
      need(row < this.dim && col < this.dim, "out_of_range");
      need(!(board[row] & column(board, col)), "cell_alive");
      board[row] |= column(board, col);
      return `revived ${generation} ${boardHash(board)}\n`;
    },
    spawn: (sender, rule, ...rows) => `${this.spawn(sender, rule, this.board(rows))}\n`,
    spawn_claimed: (sender, salt, rule, ...rows) => {
      const board = this.board(rows);
      const start = boardHash(leastShift(board));
      const claim = hex(sha256(`lifeledger/2 claim\nsender ${sender}\nsalt ${salt}\nrule ${rule}\nstart ${start}\n`));
      need(this.claims.has(claim), "unknown_claim");
      return `${this.spawn(sender, rule, board)} ${this.claims.get(claim)}\n`;
    },
    claim: (_, hash) => {
      if (!this.claims.has(hash)) this.claims.set(hash, this.index);
    },
    grant: (sender, key, role, until = "never") => {
      need(["full", "play"].includes(role) || (role === "owner" && until === "never"), "malformed");
      this.keyLists.set(sender, this.keysOf(sender).set(key, { role, until }));
      need(this.keysOf(sender).size <= 16, "too_many_keys");
    },
    revoke: (sender, key) => {
      this.keyLists.set(sender, this.keysOf(sender));
      need(this.keysOf(sender).delete(key), "unknown_key");
    },
    expect: (_, name, generation, hash) => {
      const game = this.game(name);
      need(game.generation === Number(generation) && (!hash || hash === boardHash(game.board)), "stale_board");
    },
    send_token: (sender, id, to) => this.changeToken(sender, id, { owner: to }),
    send_credits: (sender, amount, to) => {
      need(amount > 0, "out_of_range");
      this.spend(sender, Number(amount));
      this.account(to).credits += Number(amount);
    },
  };

  /** A succession changes the id and the key, and nothing else. */
  succeed(entry, earlier) {
    const [, follows, after, key] = entry.match(/^.*\nfollows (\w+)\nafter (.*)\nkey ([^+\s]+\+\w{8}\+\S+)\n$/) ?? [];
    need(follows === this.id && after === `${earlier.length} ${hex(logRoot(earlier))}`, "bad_succession");
    const nameAndKey = (vkey) => vkey.split(/\+\w{8}\+(.*)/, 2);
    const [name, publicKey] = nameAndKey(key);
    need(this.logKeys.map(nameAndKey).every((old) => old[0] !== name && old[1] !== publicKey), "bad_succession");
    this.logKeys.push(key);
    this.id = hex(sha256(entry));
  }

  apply(entry, index) {
    const parts = entry.match(
      /^(lifeledger\/(\d) transaction\nledger (\w+)\nsender (\w+)\n(?:signer (\w+)\n)?nonce (\d+)\n(?:expires (\d+)\n)?(.+?)\n)signature (\w+)\ntime (\d+)\n(.*)$/s,
    );
    need(parts, "malformed");
    const [, signed, version, ledger, sender, named, nonce, expires = Infinity, calls, signature, time, events] = parts;
    const isNew = named || /^(grant|revoke|claim|spawn_claimed) /m.test(calls);
    need(version === (isNew ? "2" : "1") && named !== sender, "malformed");
    need(ledger === this.id, "wrong_ledger");
    const signer = named ?? sender;
    const x = Buffer.from(signer, "hex").toString("base64url");
    const key = createPublicKey({ format: "jwk", key: { kty: "OKP", crv: "Ed25519", x } });
    need(verify(null, Buffer.from(signed), key, Buffer.from(signature, "hex")), "bad_signature");
    const { role, until } = this.keysOf(sender).get(signer) ?? {};
    need(role && (until === "never" || Number(time) <= Number(until)), "bad_signer");
    need(Number(nonce) === this.account(sender).nonce++, "bad_nonce");
    need(Number(time) <= Number(expires), "expired");
    this.index = index;
    const made = calls.split("\n").map((line) => {
      const [name, ...fields] = line.split(" ");
      need(Object.hasOwn(this.calls, name), "malformed");
      need(permits(role, signer, [name, ...fields]), "not_allowed");
      return this.calls[name](sender, ...fields);
    });
    need(made.join("") === events, "wrong_events");
  }

  /** Each record's line, with its path as a 264-bit number. */
  *records() {
    const record = (kind, place, ...fields) => ({ path: (kind << 256n) + BigInt(place), line: fields.join(" ") });
    const placeOf = (account) => `0x${hex(sha256(Buffer.from(account, "hex")))}`;
    for (const [name, { owner, rule, generation, board }] of this.games) {
      const place = name === "infinite" ? 0 : Number(name) + 1;
      yield record(0n, place, "game", name, owner, rule, generation, boardHash(board));
    }
    for (const [id, { owner, used }] of this.tokens) yield record(1n, id, "token", id, owner, used ? "used" : "unused");
    for (const [key, { nonce, credits, tokens, unused, games }] of this.accounts) {
      yield record(2n, placeOf(key), "account", key, nonce, credits, tokens, unused, games);
    }
    for (const [hash, name] of this.starts) yield record(3n, `0x${hash}`, "start", hash, name);
    for (const [account, keys] of this.keyLists) {
      const listed = [...keys].map(([key, { role, until }]) => `${key} ${role} ${until}`);
      yield record(4n, placeOf(account), "keys", account, ...listed.sort());
    }
    for (const [hash, index] of this.claims) yield record(5n, `0x${hash}`, "claim", hash, index);
  }
}

// The state tree

function stateRoot(records, bit = 0) {
  if (records.length === 1) return sha256(bytes(2), `${records[0].line}\n`);
  const [zeros, ones] = [0n, 1n].map((side) => records.filter(({ path }) => ((path >> BigInt(263 - bit)) & 1n) === side));
  if (zeros.length === 0 || ones.length === 0) return stateRoot(records, bit + 1);
  return sha256(bytes(3, bit >> 8, bit & 255), stateRoot(zeros, bit + 1), stateRoot(ones, bit + 1));
}

const entries = readEntries(process.argv[2]);
const world = new World(entries[0]);
for (let index = 1; index < entries.length; index++) {
  try {
    const entry = entries[index].toString();
    if (entry.startsWith("lifeledger/2 succession\n")) world.succeed(entry, entries.slice(0, index));
    else world.apply(entry, index);
  } catch (error) {
    console.error(`entry ${index}: ${error.message}`);
    process.exit(1);
  }
}
console.log(`size ${entries.length}\nlog ${hex(logRoot(entries))}\nstate ${hex(stateRoot([...world.records()]))}`);
