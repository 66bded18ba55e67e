// Whose the revived cells of a generation are. The frame's own checks prove which cells they are.
import { useMemo, useState } from "preact/hooks";
import type { Revival } from "@sdk/ledger/types";
import { boundsOf, sameCell, type Cell } from "@sdk/life/board";
import { cellOf, type Frame } from "../game/frame";
import { paths } from "../state/router";
import { me } from "../state/wallet";
import { count, number } from "../text";
import { MAX_ENTRIES_READ, UNPROVABLE, type Check } from "../trust/checks";
import { Player } from "../ui/Name";
import { Proof } from "../ui/Proof";
import { giverCheck } from "./checks";

const FIRST_SHOWN = 3;
const MORE_SHOWN = 20;

/** Newest first. One entry has one sender, or else its check fails. */
function movesIn(revivals: Revival[]) {
  const moves = new Map<number, { entry: number; by: string; revivals: Revival[] }>();
  for (const revival of revivals) {
    const { entry, by } = revival;
    if (!moves.has(entry)) moves.set(entry, { entry, by, revivals: [] });
    moves.get(entry)?.revivals.push(revival);
  }
  return [...moves.values()].reverse();
}

function placeOf(revivals: Revival[]): string {
  const { x = 0, y = 0, width = 1, height = 1 } = boundsOf(revivals.map(cellOf)) ?? {};
  const span = (word: string, from: number, length: number) =>
    length === 1 ? `${word} ${from}` : `${word}s ${from}–${from + length - 1}`;
  return `${span("row", y, height)}, ${span("column", x, width)}`;
}

export function RevivedBy({ frame: { generation, revivals } }: { frame: Frame }) {
  const [opened, setOpened] = useState({ generation, shown: FIRST_SHOWN });
  const shown = opened.generation === generation ? opened.shown : FIRST_SHOWN;
  const moves = useMemo(() => movesIn(revivals), [revivals]);
  // The moves that are not listed are checked too, because `describeRevived` can name them.
  const checks = useMemo(
    () =>
      moves.map((move, i): Check =>
        i < Math.max(shown, MAX_ENTRIES_READ) ? giverCheck(move.entry, move.revivals) : UNPROVABLE,
      ),
    [moves, shown],
  );
  if (moves.length === 0) return null;
  return (
    <ul class="revived-by" aria-label={`Life given in generation ${number(generation)}`}>
      {moves.slice(0, shown).map((move, i) => (
        <li key={move.entry} class="row spread">
          <span>
            <Player account={move.by} /> gave life to{" "}
            <a class="revived" href={paths.life(move.entry)}>
              {count(move.revivals.length, "cell")}
            </a>{" "}
            <span class="quiet">in {placeOf(move.revivals)}</span>
          </span>
          <Proof checks={checks.slice(i, i + 1)} />
        </li>
      ))}
      {moves.length > shown && (
        <li>
          <button class="plain" onClick={() => setOpened({ generation, shown: shown + MORE_SHOWN })}>
            {count(moves.length - shown, "earlier move")}
          </button>{" "}
          <Proof checks={checks.slice(shown)} />
        </li>
      )}
    </ul>
  );
}

/** Undefined unless the cell was revived in this generation. `RevivedBy` must be on the screen, to prove it. */
export function describeRevived({ revivals }: Frame, cell: Cell): string | undefined {
  const revival = revivals.find((each) => sameCell(cellOf(each), cell));
  if (!revival) return undefined;
  const who = revival.by === me.value ? "You" : `Player ${revival.by.slice(0, 6)}`;
  return `${who} gave life to this cell.`;
}
