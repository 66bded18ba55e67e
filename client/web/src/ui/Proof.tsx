import type { Signal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import type { RecordKey } from "../ledger/records";
import { attempt, notify } from "../state/toasts";
import { UNPROVABLE, type Claim } from "../trust/claims";
import { caseOf, watch } from "../trust/docket";
import { proveRecord, type SavedProof } from "../trust/saved-proofs";
import { unprovableShown, unprovedShown } from "../trust/standing";
import { download } from "./files";

type Status = "proved" | "open" | "unprovable" | "false";

function useCounted(counter: Signal<number>, isCounted: boolean): void {
  useLayoutEffect(() => {
    if (!isCounted) return undefined;
    counter.value++;
    return () => void counter.value--;
  }, [counter, isCounted]);
}

/** A screen is not verified while the node has yet to answer for a part of it, or has refused to. */
export const useUnanswered = (isUnanswered = true) => useCounted(unprovedShown, isUnanswered);

/** Puts what is on the screen before the verifier. `readAt` is that of the read which gave it. */
export function useProof(claims: Claim[], readAt = 0): Status {
  const cases = claims.filter((claim) => claim !== UNPROVABLE).map(caseOf);
  const statuses = cases.map(({ status }) => status.value);
  const status =
    (["false", "open"] as const).find((each) => statuses.includes(each)) ??
    (claims.includes(UNPROVABLE) ? "unprovable" : "proved");
  for (const each of cases) each.readAt = Math.max(each.readAt, readAt);
  const keys = cases.map(({ claim }) => claim.key).join();
  useLayoutEffect(() => {
    const releases = cases.map(watch);
    return () => releases.forEach((release) => release());
    // eslint-disable-next-line react-hooks/exhaustive-deps -- a claim is its key
  }, [keys]);
  useCounted(unprovedShown, status === "open" || status === "false");
  useCounted(unprovableShown, status === "unprovable");
  return status;
}

const WORDS = { open: "Not yet proved", unprovable: "Only the node’s word", false: "Proved false" };

export function Mark({ status }: { status: Status }) {
  if (status === "proved") return <span class="proof" />;
  return <span class={`proof ${status}`} role="img" aria-label={WORDS[status]} title={WORDS[status]} />;
}

interface Props {
  claims: Claim[];
  readAt?: number;
}

/** Goes beside whatever it is about, and marks it until it is proved. */
export const Proof = ({ claims, readAt }: Props) => <Mark status={useProof(claims, readAt)} />;

const LIST_WORDS = {
  proved: "Nothing is left out.",
  open: "Checking that nothing is left out.",
  unprovable: "That nothing is left out is only the node’s word.",
  false: "The node has left something out.",
};

/** Goes below a list, with the claims that it leaves nothing out. */
export function ListProof({ claims, readAt }: Props) {
  const status = useProof(claims, readAt);
  return (
    <small class="proof-note">
      {LIST_WORDS[status]} <Mark status={status} />
    </small>
  );
}

/** Marks what is in no log and no seal at all. The badge does not speak of such things. */
export const NodesWord = ({ children }: { children: string }) => (
  <small class="proof-note">
    {children} are only the node’s word. <Mark status="unprovable" />
  </small>
);

/** Saves the file, and says what it proves. */
export function saveProof(prove: () => Promise<SavedProof>): void {
  attempt(async () => {
    const { name, text, proves, limits } = await prove();
    download(name, text);
    notify([`The file proves that ${proves}.`, ...limits].join(" "), limits.length > 0 ? "error" : "note");
  });
}

export function SaveProof({ about }: { about: RecordKey }) {
  return (
    <button class="plain" title="For lifeledger verify" onClick={() => saveProof(() => proveRecord(about))}>
      Save a proof
    </button>
  );
}
