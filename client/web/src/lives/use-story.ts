import { useMemo } from "preact/hooks";
import type { Life } from "@sdk/ledger/types";
import { useRead } from "../state/reads";
import { me } from "../state/wallet";
import { moveCheck, outcomeChecks } from "./checks";
import { findFutures } from "./futures";
import { storyOf } from "./story";

/** What became of a move's cells, with the checks that prove it. Undefined while it is being worked out. */
export function useStory(life: Life) {
  const key = JSON.stringify(["futures", life.rows_before, life.revivals]);
  const futures = useRead({ key, load: (signal) => findFutures(life, signal) }).value;
  const viewer = me.value;
  return useMemo(
    () =>
      futures && {
        futures,
        sentence: storyOf(life, futures, viewer),
        checks: [moveCheck(life, futures), ...outcomeChecks(life, futures)],
      },
    [life, futures, viewer],
  );
}
