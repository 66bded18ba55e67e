// A macrocell file is a quadtree with shared branches, so a few lines can describe a vast pattern. Each node's
// bounding box is worked out as it is read, and no cell is drawn until the root's is known to fit.

import { Board, MAX_SIDE, type Cell } from "@sdk/life/board";
import { errorAt, excerpt, hasContent, type Line } from "@sdk/patterns/lines";
import { tooLarge } from "@sdk/patterns/pattern";
import type { Reader } from "./layout";
import { ruleOnLines } from "./plaintext";

const LEAF_LEVEL = 3;
const MAX_LEVEL = 62;

/** A node's live cells. Only `corner` can be far from them, and so needs more than a double. */
interface Content {
  corner: { x: bigint; y: bigint };
  width: number;
  height: number;
  /** Counted from `corner`. A part with no content is one cell. */
  parts: (Cell & { content?: Content })[];
}

interface Node {
  level: number;
  content?: Content;
}

function gather(line: Line, parts: { x: bigint; y: bigint; content?: Content }[]): Content | undefined {
  if (parts.length === 0) return undefined;
  const least = (axis: "x" | "y") => parts.map((part) => part[axis]).reduce((a, b) => (a < b ? a : b));
  const corner = { x: least("x"), y: least("y") };
  const near = parts.map((part) => ({ ...part, x: Number(part.x - corner.x), y: Number(part.y - corner.y) }));
  const width = Math.max(...near.map(({ x, content }) => x + (content?.width ?? 1)));
  const height = Math.max(...near.map(({ y, content }) => y + (content?.height ?? 1)));
  if (Math.max(width, height) > MAX_SIDE) throw tooLarge(line);
  return { corner, width, height, parts: near };
}

function readLeaf(line: Line): Node {
  const [stray] = /[^.*$]/.exec(line.text) ?? [];
  if (stray) throw errorAt(line, `unexpected ${excerpt(stray)} in a macrocell leaf`);
  const rows = line.text.split("$");
  if (rows.some((row, y) => row.length > (y < 8 ? 8 : 0)))
    throw errorAt(line, "a macrocell leaf is larger than 8x8");
  const cells = rows.flatMap((row, y) =>
    Array.from(row.matchAll(/\*/g), ({ index }) => ({ x: BigInt(index), y: BigInt(y) })),
  );
  return { level: LEAF_LEVEL, content: gather(line, cells) };
}

function readBranch(line: Line, nodes: Node[]): Node {
  const [level = 0, ...children] = line.text.split(/\s+/).map(Number);
  if (!/^\d+(\s+\d+){4}$/.test(line.text))
    throw errorAt(line, "a macrocell node should be five numbers: level nw ne sw se");
  if (level <= LEAF_LEVEL)
    throw errorAt(line, "a node below level 4 is multi-state macrocell, which is not supported");
  if (level > MAX_LEVEL) throw errorAt(line, `the pattern is too large: the limit is level ${MAX_LEVEL}`);

  const half = 1n << BigInt(level - 1);
  const parts = children.flatMap((index, at) => {
    const child = nodes[index];
    if (!child) throw errorAt(line, `node ${index} is used before it is defined`);
    if (index !== 0 && child.level !== level - 1)
      throw errorAt(line, `node ${index} has level ${child.level}, not ${level - 1}`);
    const { content } = child;
    const [x, y] = [BigInt(at % 2) * half, BigInt(at >> 1) * half];
    return content ? [{ x: content.corner.x + x, y: content.corner.y + y, content }] : [];
  });
  return { level, content: gather(line, parts) };
}

function draw(cells: Board, { parts }: Content, left: number, top: number): Board {
  for (const { x, y, content } of parts) {
    if (content) draw(cells, content, left + x, top + y);
    else cells.set(left + x, top + y);
  }
  return cells;
}

export const readMacrocell: Reader = ([header, ...lines], reading) => {
  const nodes: Node[] = [{ level: LEAF_LEVEL }]; // Node 0 is empty space.
  for (const line of lines.filter(hasContent))
    nodes.push(/^\d/.test(line.text) ? readBranch(line, nodes) : readLeaf(line));
  if (nodes.length === 1)
    throw errorAt(lines.at(-1) ?? header, "the pattern is cut short: no nodes follow the header");
  const root = nodes.at(-1)?.content;
  const cells = root && draw(new Board(root.width, root.height), root, 0, 0);
  const live = cells && { cells, corner: { x: 0, y: 0 } };
  return { ...ruleOnLines(lines, reading), live, readAs: "macrocell" };
};
