import { useLayoutEffect } from "preact/hooks";
import { attempt } from "../state/toasts";
import type { Claim } from "../trust/claims";
import { caseOf, watch } from "../trust/docket";
import { unprovedShown } from "../trust/standing";
import { proveRecord } from "../trust/verifier";
import { download } from "./files";

/** Puts what is on the screen before the verifier. `readAt` is that of the read which gave it. */
export function useProof(claims: Claim[], readAt = 0): "proved" | "open" | "false" {
  const cases = claims.map(caseOf);
  const statuses = cases.map(({ status }) => status.value);
  const status = (["false", "open"] as const).find((each) => statuses.includes(each)) ?? "proved";
  for (const each of cases) each.readAt = Math.max(each.readAt, readAt);
  const keys = claims.map(({ key }) => key).join();
  useLayoutEffect(() => {
    const releases = cases.map(watch);
    return () => releases.forEach((release) => release());
    // eslint-disable-next-line react-hooks/exhaustive-deps -- a claim is its key
  }, [keys]);
  useLayoutEffect(() => {
    if (status === "proved") return undefined;
    unprovedShown.value++;
    return () => void unprovedShown.value--;
  }, [status]);
  return status;
}

const WORDS = { open: "Not yet proved", false: "Proved false" };

/** Goes beside whatever it is about, and marks it until it is proved. */
export function Proof({ claims, readAt }: { claims: Claim[]; readAt?: number }) {
  const status = useProof(claims, readAt);
  if (status === "proved") return <span class="proof" />;
  return <span class={`proof ${status}`} role="img" aria-label={WORDS[status]} title={WORDS[status]} />;
}

/** `about` is a record's first two fields. */
export function SaveProof({ about }: { about: string }) {
  async function save() {
    const { name, text } = await proveRecord(about);
    download(name, text);
  }
  return (
    <button class="plain" title="For lifeledger verify" onClick={() => attempt(save)}>
      Save a proof
    </button>
  );
}
