import { useEffect, useState } from "preact/hooks";
import type { EntryRecord } from "../ledger/types";
import { listen } from "../state/connection";
import { throttled } from "../state/timing";

/** A number that grows, at most once a second, as the log gains entries that matter. */
export function useRevision(matters: (record: EntryRecord) => boolean): number {
  const [revision, setRevision] = useState(0);
  useEffect(() => {
    const bump = throttled(1000, () => setRevision((n) => n + 1));
    return listen({ entry: (record) => matters(record) && bump(), gap: bump });
  }, [matters]);
  return revision;
}
