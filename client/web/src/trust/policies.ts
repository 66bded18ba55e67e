// The player's own policy. Validators sign for one ledger, so each ledger has its own.
import { computed } from "@preact/signals";
import { pastedPolicy, Policy } from "@sdk/ledger/policy";
import { storage, stored } from "../state/storage";

/** The id of the ledger that this browser trusts. */
export const pinnedId = stored("ledger");

/** A policy that is given before any ledger is trusted waits here. */
const unassigned = stored("policy");

const kept = computed(() => {
  const id = pinnedId.text.value;
  return id === undefined ? unassigned : stored(`policy:${id}`);
});

export const givenPolicy = computed(() => kept.value.text.value);
export const policy = computed(() => new Policy(givenPolicy.value));
/** Whether the player has given a policy in which nothing has the one name that makes a validator count. */
export const lacksValidators = computed(
  () => givenPolicy.value !== undefined && !/^\s*(group|witness)\s+validators\s/m.test(givenPolicy.value),
);

/** An empty text removes it. */
export function givePolicy(pasted: string): void {
  const text = pastedPolicy(pasted);
  if (text) new Policy(text);
  unassigned.set(undefined);
  kept.value.set(text || undefined);
}

/** Moves a waiting policy to the trusted ledger. */
export function assignWaitingPolicy(): void {
  const [id, text] = [pinnedId.text.peek(), unassigned.text.peek()];
  if (id === undefined || text === undefined) return;
  kept.peek().set(text);
  if (storage.isDurable(`policy:${id}`)) unassigned.set(undefined);
}
