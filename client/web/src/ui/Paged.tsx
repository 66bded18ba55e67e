// A long list, a page at a time. The page is kept with the browser's history.
import type { ComponentChildren } from "preact";
import type { Page } from "../ledger/api";
import { isLost } from "../state/connection";
import { useRead, type Pace } from "../state/reads";
import { placeOf } from "../state/router";
import type { Range } from "../trust/claims";
import type { List } from "../trust/lists";
import { Empty, Waiting } from "./parts";
import { ListProof } from "./Proof";

interface Turn<T> {
  cursor: string;
  /** How many items the pages before had, and the last of them. */
  skipped: number;
  before?: T;
  passed?: Range[];
}

export interface Shown<T> extends Pick<Turn<T>, "skipped" | "before"> {
  readAt: number;
  isLast: boolean;
}

interface Props<T> extends Pace<Page<T>> {
  pageAt: List<T>;
  empty: ComponentChildren;
  children: (items: T[], shown: Shown<T>) => ComponentChildren;
}

export function Paged<T>({ pageAt, empty, children, ...pace }: Props<T>) {
  const [turns, setTurns] = placeOf<Turn<T>[]>(pageAt().key, []);
  const { cursor, skipped = 0, before, passed } = turns.at(-1) ?? {};
  const { value: page, error, readAt } = useRead(pageAt(cursor, passed), pace);
  const { items = [], next = null } = page ?? {};
  const turn = (to: string) =>
    setTurns([
      ...turns,
      { cursor: to, skipped: skipped + items.length, before: items.at(-1), passed: page?.passed },
    ]);
  return (
    <>
      {(!page || (error && !isLost.value)) && <Waiting error={error} />}
      {page && items.length === 0 && <Empty>{empty}</Empty>}
      {items.length > 0 && children(items, { skipped, before, readAt, isLast: next === null })}
      {page?.claims && <ListProof claims={page.claims} readAt={readAt} />}
      {(next !== null || turns.length > 0) && (
        <div class="row pager">
          {turns.length > 1 && <button onClick={() => setTurns([])}>First</button>}
          <button disabled={turns.length === 0} onClick={() => setTurns(turns.slice(0, -1))}>
            Previous
          </button>
          <button disabled={next === null} onClick={() => next !== null && turn(next)}>
            Next
          </button>
        </div>
      )}
    </>
  );
}
