// A long list, a page at a time. The page is kept with the browser's history.
import type { ComponentChildren } from "preact";
import type { Page, Resource } from "../ledger/api";
import { isLost } from "../state/connection";
import { useRead, type Pace } from "../state/reads";
import { placeOf } from "../state/router";
import { Empty, Waiting } from "./parts";

interface Turn<T> {
  cursor: string;
  /** How many items the pages before had, and the last of them. */
  skipped: number;
  before?: T;
}

export interface Shown<T> extends Omit<Turn<T>, "cursor"> {
  readAt: number;
  isLast: boolean;
}

interface Props<T> extends Pace<Page<T>> {
  pageAt: (cursor?: string) => Resource<Page<T>>;
  empty: ComponentChildren;
  children: (items: T[], shown: Shown<T>) => ComponentChildren;
}

export function Paged<T>({ pageAt, empty, children, ...pace }: Props<T>) {
  const [turns, setTurns] = placeOf<Turn<T>[]>(pageAt().key, []);
  const { cursor, skipped = 0, before } = turns.at(-1) ?? {};
  const { value: page, error, readAt } = useRead(pageAt(cursor), pace);
  const { items = [], next = null } = page ?? {};
  const turn = (to: string) =>
    setTurns([...turns, { cursor: to, skipped: skipped + items.length, before: items.at(-1) }]);
  return (
    <>
      {(!page || (error && !isLost.value)) && <Waiting error={error} />}
      {page && items.length === 0 && <Empty>{empty}</Empty>}
      {items.length > 0 && children(items, { skipped, before, readAt, isLast: next === null })}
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
