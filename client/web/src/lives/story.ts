// Says in one sentence what became of a move's cells. Only what the real board has reached is in the past tense.
import type { Life } from "@sdk/ledger/types";
import { cellOf } from "../game/frame";
import { count, generations, number } from "../text";
import { realUntil, type Futures } from "./futures";

const keptGoing = (n: number) => `the board going for ${count(n, "more generation")}`;

/** What the cells do if nobody else gives life. */
interface Effect {
  verb: [present: string, past: string];
  rest: string;
  /** The generation in which it has happened. */
  at: number;
  /** Set if the board settles later for them: the generation in which it would have settled. */
  gainsFrom?: number;
}

function effectOf({ revivals }: Life, { withCells, without, sameFrom }: Futures): Effect {
  const [ending, other] = [withCells.cycle, without.cycle];
  const after = (at: number) => `after ${generations(at - withCells.first)}`;

  // On a settled board, a cell that only dies would otherwise count as a generation of change.
  if (sameFrom !== undefined && (ending?.from === other?.from || other?.from === without.first)) {
    const board = withCells.boardAt(sameFrom);
    const at = sameFrom;
    return at === withCells.first || revivals.map(cellOf).some(({ x, y }) => board.alive(x, y))
      ? { verb: ["make", "made"], rest: "no lasting difference to the board", at }
      : { verb: ["die", "died"], rest: `out ${after(at)}, with no lasting effect on the board`, at };
  }
  if (!ending) {
    const rest = `the board changing for at least ${generations(withCells.knownTo - withCells.first)}`;
    return { verb: ["leave", "left"], rest, at: withCells.knownTo };
  }

  const at = ending.from;
  const isEmpty = withCells.populationAt(at) === 0;
  if (other && at > other.from) {
    const rest = keptGoing(at - other.from) + (isEmpty ? ", ending with an empty board" : "");
    return { verb: ["keep", "kept"], rest, at, gainsFrom: other.from };
  }
  const sooner = other && other.from - at;
  if (isEmpty) {
    const early = sooner ? `, ${number(sooner)} sooner than it would have settled` : "";
    return { verb: ["empty", "emptied"], rest: `the board ${after(at)}${early}`, at };
  }
  if (sooner !== 0) {
    const rest = `the board settle ${sooner ? `${generations(sooner)} sooner` : after(at)}`;
    return { verb: ["make", "made"], rest, at };
  }
  // Such as a glider, which never stops although the board repeats.
  if (ending.period > 2 && ending.period !== other?.period)
    return {
      verb: ["put", "put"],
      rest: `the board in an endless loop of ${generations(ending.period)}`,
      at,
    };
  return { verb: ["change", "changed"], rest: "how the board ends up, but not how long it keeps going", at };
}

/** `viewer` is the account that reads it. */
export function storyOf(life: Life, futures: Futures, viewer?: string): string {
  const { revivals, next_revival: next } = life;
  const { verb, rest, at, gainsFrom = Infinity } = effectOf(life, futures);
  const [cells, have] = revivals.length === 1 ? ["this cell", "has"] : ["these cells", "have"];
  const reached = realUntil(life);
  const [played, gained] = [reached - futures.withCells.first, reached - gainsFrom];
  const [happened, wouldHave] = [`${cells} ${verb[1]} ${rest}`, `${cells} would have ${verb[1]} ${rest}`];
  const isEmptied = futures.withCells.populationAt(at) === 0;
  const total = (compared = "") =>
    generations(at - gainsFrom) + compared + (isEmptied ? ", ending with an empty board" : "");
  const sentence = (text: string) => `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;

  if (!next) {
    if (reached >= at) return sentence(happened);
    if (gained > 0)
      return sentence(
        `so far ${cells} ${have} kept ${keptGoing(gained)}, and if nobody else gives life that will grow to ${total()}`,
      );
    const soFar = played === 0 ? "nobody has evolved the board since" : `it is ${generations(played)} later`;
    // Here "more generations" would seem to count from now.
    const effect =
      at > gainsFrom
        ? `keep the board going ${total(" longer than it would have gone")}`
        : `${verb[0]} ${rest}`;
    return sentence(`${soFar}, and the forecast is that ${cells} will ${effect}`);
  }

  const isAgain = next.by === revivals[0].by;
  const who = next.by === viewer ? "you" : isAgain ? "the same player" : "another player";
  const gave = `${who} gave life${isAgain ? " again" : ""}`;
  const gaveThen = `${gave} in generation ${number(next.generation)}`;
  if (played === 0) return sentence(`${gave} in the same generation; left alone, ${wouldHave}`);
  if (reached >= at) return sentence(`${happened}, and then ${gaveThen}`);
  if (gained > 0)
    return sentence(
      `${cells} kept ${keptGoing(gained)}, until ${gaveThen}; left alone, that would have grown to ${total()}`,
    );
  return sentence(`${gave} ${generations(played)} later; left alone, ${wouldHave}`);
}
