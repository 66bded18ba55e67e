// Each kind of state record, as docs/seals.md defines them. A new kind needs an entry here.
import { sha256 } from "@noble/hashes/sha2";
import { hex } from "@scure/base";
import { count, gameName, isHash, number, parseWhole, shortKey } from "../text.js";
import { keysOfRecord } from "./account-keys.js";

interface Kind {
  /** The first byte of a record's path in the state tree. */
  prefix: number;
  /** The other 32 bytes, as a number or in hex after `0x`. Undefined if no record of this kind can have the name. */
  position: (name: string) => number | string | undefined;
  /** Ends the sentence "The file proves that ...". There are no fields if the record is absent. */
  describe: (name: string, fields?: string[]) => string | undefined;
}

const hashOfAccount = (name: string) =>
  isHash(name) ? `0x${hex.encode(sha256(hex.decode(name)))}` : undefined;
const hashItself = (name: string) => (isHash(name) ? `0x${name}` : undefined);

const KINDS = {
  game: {
    prefix: 0,
    position: (name) =>
      name === "infinite" ? 0 : parseWhole(name) === undefined ? undefined : Number(name) + 1,
    describe: (name, fields) =>
      fields &&
      `${gameName(name === "infinite" ? name : Number(name))} was at generation ${number(Number(fields[2]))}`,
  },
  token: {
    prefix: 1,
    position: parseWhole,
    describe: (name, [owner, state = ""] = []) =>
      owner && `token ${name} was ${state} and belonged to account ${owner.slice(0, 6)}`,
  },
  account: {
    prefix: 2,
    position: hashOfAccount,
    describe: (name, [, credits = "0", tokens = "0"] = []) =>
      `account ${name.slice(0, 6)} held ${count(Number(tokens), "token")} and ${count(Number(credits), "credit")}`,
  },
  start: {
    prefix: 3,
    position: hashItself,
    describe: (name, [game] = []) =>
      game && `board ${name.slice(0, 6)} was the start of ${gameName(Number(game))}`,
  },
  keys: {
    prefix: 4,
    position: hashOfAccount,
    describe: (name, fields) => {
      const keys = keysOfRecord(name, fields).map(({ key, role }) => `${shortKey(key)} (${role})`);
      return `account ${name.slice(0, 6)} had ${keys.length === 1 ? "only the key" : "the keys"} ${keys.join(", ")}`;
    },
  },
  claim: {
    prefix: 5,
    position: hashItself,
    describe: (name, [entry] = []) =>
      entry && `claim ${name.slice(0, 6)} had been made in entry ${number(Number(entry))}`,
  },
} satisfies Record<string, Kind>;

/** A record's first two fields, such as "token 5". Only the kinds above can be asked for. */
export type RecordKey = `${keyof typeof KINDS} ${string}`;

function parseKey(key: string): [kind: Kind | undefined, name: string] {
  const [, kind = "", name = ""] = /^(\w+) (\w+)$/.exec(key) ?? [];
  return [new Map(Object.entries(KINDS)).get(kind), name];
}

/** Where a record belongs in the state tree. Undefined if no record can have this key. */
export function pathOf(key: string): bigint | undefined {
  const [kind, name] = parseKey(key);
  const position = kind?.position(name);
  return kind && position !== undefined ? (BigInt(kind.prefix) << 256n) | BigInt(position) : undefined;
}

export function describeRecord(key: RecordKey, fields: string[] | undefined): string {
  const [kind, name] = parseKey(key);
  return kind?.describe(name, fields) ?? `there was no ${key}`;
}
