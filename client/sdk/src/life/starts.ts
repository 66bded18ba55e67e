// Draws the starts that a search tries.
import { Board, type Cell } from "./board.js";
import { randomBelow, randomShare, randomWord } from "./random.js";

const CLUSTER_CELLS = 6;
const MOST_EDITS = 4;
/** An edit adds a cell at most this far from one of the drawing's. */
const EDIT_REACH = 2;

/** A start of at most `maxCells` cells, or else a soup that fills the board. */
export const randomStart = (side: number, maxCells?: number) =>
  maxCells === undefined ? soup(side) : clusters(side, maxCells);

/** A quarter, three eighths or half of the cells are alive. Life does as well with each, but other rules may not. */
function soup(side: number): Board {
  const board = new Board(side, side);
  const eighths = 2 + randomBelow(3);
  const thinning = () => (eighths === 2 ? randomWord() : eighths === 3 ? randomWord() | randomWord() : -1);
  for (let at = 0; at < board.words.length; at++) {
    const spareBits = (at + 1) % board.stride === 0 ? board.stride * 32 - side : 0;
    board.words[at] = (randomWord() & thinning()) >>> spareBits;
  }
  return board;
}

/** Small clusters all over the board stir more of it than the same cells would in one patch. */
function clusters(side: number, maxCells: number): Board {
  const board = new Board(side, side);
  const clusterCount = Math.floor(maxCells / CLUSTER_CELLS);
  // Two clusters of 3x3 would have so few arrangements that a search would soon repeat them.
  const span = clusterCount > 2 ? 3 : 4;
  for (let i = 0; i < clusterCount; i++) {
    const [left, top] = [randomBelow(side), randomBelow(side)];
    // Each place is taken with the chance that leaves exactly that many cells in the end.
    for (let places = span * span, wanted = CLUSTER_CELLS; wanted > 0;) {
      if (randomBelow(places--) >= wanted) continue;
      board.set((left + (places % span)) % side, (top + Math.floor(places / span)) % side);
      wanted--;
    }
  }
  return board;
}

/** Returns a source of starts that differ from a drawing in a few added, removed or moved cells. It must not be empty. */
export function editsOf(drawing: Board, maxCells = Infinity): () => Board {
  const cells = [...drawing.cells()];
  const anyCell = () => cells[randomBelow(cells.length)] as Cell;
  const near = (at: number, side: number) =>
    (at + side - EDIT_REACH + randomBelow(2 * EDIT_REACH + 1)) % side;

  return () => {
    const board = drawing.clone();
    let population = cells.length;
    const set = (x: number, y: number, alive: boolean) => {
      if (board.alive(x, y) === alive || (alive && population >= maxCells)) return;
      board.set(x, y, alive);
      population += alive ? 1 : -1;
    };
    // There are far fewer ways to make one edit than to make several, so one is tried least often.
    for (let edits = 1 + Math.floor(MOST_EDITS * Math.sqrt(randomShare())); edits > 0; edits--) {
      const { x, y } = anyCell();
      const kind = randomBelow(3);
      if (kind !== 0) set(x, y, false);
      if (kind !== 1) set(near(x, board.width), near(y, board.height), true);
    }
    return board;
  };
}
