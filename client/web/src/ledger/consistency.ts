import { hex } from "@scure/base";
import { number } from "../text";
import type { Checkpoint } from "./checkpoint";
import { Fork, type Prefix } from "./evidence";
import { nodeHash, splitPoint } from "./merkle";
import { Violation } from "./violation";

/** Fetches a path such as `tile/0/x001/234.p/5`. */
export type TileReader = (path: string) => Promise<Uint8Array>;

const TILE_WIDTH = 256;
const HASH_BYTES = 32;

export function tilePath(level: number, tile: number, width: number): string {
  const digits = String(tile).padStart(Math.ceil(String(tile).length / 3) * 3, "0");
  return `tile/${level}/${digits.replace(/\d{3}(?=\d)/g, "x$&/")}${width < TILE_WIDTH ? `.p/${width}` : ""}`;
}

/** Throws a violation unless the newer log is the older one with entries added. */
export async function checkExtends(older: Checkpoint, newer: Checkpoint, read: TileReader): Promise<void> {
  const rewritten = (ofNewer: Prefix) =>
    new Fork(
      `History was rewritten: the signed log of ${number(newer.size)} entries does not extend the signed log of ${number(older.size)}.`,
      older,
      ofNewer,
    );
  if (older.size === newer.size) {
    if (older.root !== newer.root) throw rewritten(newer);
    return;
  }
  const rootOf = treeFromTiles(newer.size, older.size, read);
  if (hex.encode(await rootOf(0, newer.size)) !== newer.root) {
    throw new Violation("The node's tiles do not hash to the root that it signed.");
  }
  const root = hex.encode(await rootOf(0, older.size));
  if (root === older.root) return;
  const path = await Promise.all(
    consistencyRanges(older.size, 0, newer.size).map((range) => rootOf(...range)),
  );
  throw rewritten({ size: older.size, root, path, note: newer.note });
}

/** The same question, where a no is nobody's offence. */
export async function beginsWith(
  log: Checkpoint,
  prefix: Pick<Checkpoint, "size" | "root">,
  read: TileReader,
): Promise<boolean> {
  if (prefix.size > log.size) return false;
  try {
    await checkExtends({ ...prefix, note: "" }, log, read);
    return true;
  } catch (error) {
    if (error instanceof Fork) return false;
    throw error;
  }
}

/** The ranges whose roots are RFC 6962's proof that a tree begins with its first `size` entries. */
function consistencyRanges(size: number, from: number, to: number): [number, number][] {
  if (to === size) return from === 0 ? [] : [[from, to]];
  const middle = from + splitPoint(to - from);
  return size <= middle
    ? [...consistencyRanges(size, from, middle), [middle, to]]
    : [...consistencyRanges(size, middle, to), [from, middle]];
}

/**
 * Hashes ranges of a tree. No stored hash is used that spans `boundary`, and each tile is read once, so
 * the root up to the boundary is made of the same hashes that the whole root vouches for.
 */
function treeFromTiles(size: number, boundary: number, read: TileReader) {
  const tiles = new Map<string, Promise<Uint8Array>>();

  async function storedHash(level: number, index: number): Promise<Uint8Array> {
    const tile = Math.floor(index / TILE_WIDTH);
    const width = Math.floor(size / TILE_WIDTH ** level) - tile * TILE_WIDTH;
    const path = tilePath(level, tile, width);
    // A partial tile may be dropped once the full one exists.
    const bytes = tiles.get(path) ?? read(path).catch(() => read(tilePath(level, tile, TILE_WIDTH)));
    tiles.set(path, bytes);

    const start = (index % TILE_WIDTH) * HASH_BYTES;
    const hash = (await bytes).subarray(start, start + HASH_BYTES);
    if (hash.length < HASH_BYTES) throw new Error(`The node's ${path} is cut short.`);
    return hash;
  }

  return async function rootOf(from: number, to: number): Promise<Uint8Array> {
    const level = Math.round(Math.log2(to - from) / 8);
    const spansBoundary = from < boundary && boundary < to;
    if (TILE_WIDTH ** level === to - from && !spansBoundary) return storedHash(level, from / (to - from));
    const middle = from + splitPoint(to - from);
    return nodeHash(await rootOf(from, middle), await rootOf(middle, to));
  };
}
