import { Board } from "./board.js";
import { countsOf, isNeighbour, type Rule } from "./rule.js";

const OFFSETS = [-2, -1, 0, 1, 2];

/** The next generation, 32 cells at a time: the neighbours' words are summed into five bit planes. */
export function step(board: Board, rule: Rule): Board {
  const { words, stride, height } = board;
  const sources = neighbourSources(board, rule);
  const counts = countsOf(rule.birth | rule.survival);
  const next = new Board(board.width, height);

  for (let y = 0; y < height; y++) {
    for (const source of sources) source.row = ((y + source.dy + 2 * height) % height) * stride;

    for (let i = 0; i < stride; i++) {
      let [ones, twos, fours, eights, sixteens] = [0, 0, 0, 0, 0];
      for (const source of sources) {
        const one = source.words[source.row + i] ?? 0;
        const two = ones & one;
        const four = twos & two;
        const eight = fours & four;
        sixteens |= eights & eight;
        eights ^= eight;
        fours ^= four;
        twos ^= two;
        ones ^= one;
      }

      const alive = words[y * stride + i] ?? 0;
      let lives = 0;
      for (const k of counts) {
        const differs =
          (ones ^ spread(k, 0)) |
          (twos ^ spread(k, 1)) |
          (fours ^ spread(k, 2)) |
          (eights ^ spread(k, 3)) |
          (sixteens ^ spread(k, 4));
        lives |= ~differs & ((alive & spread(rule.survival, k)) | (~alive & spread(rule.birth, k)));
      }
      next.words[y * stride + i] = i === stride - 1 ? lives & lastWordMask(board) : lives;
    }
  }
  return next;
}

export function advance(board: Board, rule: Rule, generations: number): Board {
  for (let i = 0; i < generations; i++) board = step(board, rule);
  return board;
}

/** A word of ones if that bit of the value is set, else of zeros. */
const spread = (value: number, bit: number) => -((value >> bit) & 1);

const lastWordMask = (board: Board) => -1 >>> (board.stride * 32 - board.width);

/** For each neighbour, the board shifted sideways so that the neighbour lies in the cell's own column. */
function neighbourSources(board: Board, { neighbours }: Rule) {
  return OFFSETS.flatMap((dx) => {
    const rows = OFFSETS.filter((dy) => isNeighbour(neighbours, dx, dy));
    if (rows.length === 0) return [];
    let shifted = board;
    for (let i = 0; i < Math.abs(dx); i++) shifted = dx < 0 ? rotateRight(shifted) : rotateLeft(shifted);
    return rows.map((dy) => ({ words: shifted.words, dy, row: 0 }));
  });
}

function rotateRight(board: Board): Board {
  const { words, stride, width, height } = board;
  const rotated = new Board(width, height);
  for (let y = 0, at = 0; y < height; y++) {
    let carry = Number(board.alive(width - 1, y));
    for (let i = 0; i < stride; i++, at++) {
      const word = words[at] ?? 0;
      rotated.words[at] = ((word << 1) | carry) & (i === stride - 1 ? lastWordMask(board) : -1);
      carry = word >>> 31;
    }
  }
  return rotated;
}

function rotateLeft(board: Board): Board {
  const { words, stride, width, height } = board;
  const rotated = new Board(width, height);
  for (let y = 0; y < height; y++) {
    let carry = Number(board.alive(0, y)) << (width - 1);
    for (let at = (y + 1) * stride - 1; at >= y * stride; at--) {
      const word = words[at] ?? 0;
      rotated.words[at] = (word >>> 1) | carry;
      carry = word << 31;
    }
  }
  return rotated;
}
