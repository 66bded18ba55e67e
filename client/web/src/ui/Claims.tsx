import { useMemo } from "preact/hooks";
import { boardOf } from "@sdk/ledger/rows";
import { Thumbnail } from "../board/canvas";
import { claims, fileOf, proofsOf, removeClaim, type Claim } from "../state/claims";
import { spawnCost } from "../state/connection";
import { useRead } from "../state/reads";
import { navigate, paths, route } from "../state/router";
import { findSpawn } from "../state/spawn";
import { claimUnderWay, isSpawning, spawn } from "../state/spawning";
import { me } from "../state/wallet";
import { count, number } from "../text";
import { pinnedId } from "../trust/policies";
import { Player } from "./Name";
import { Button, Card, SaveLink, SpendButton } from "./parts";

const REMOVAL_WARNING =
  "Remove this claim from the browser? The start can then no longer be spawned under it, and only a saved claim file shows that you knew it.";

/** The starts that this browser has claimed or tried to claim, and has not spawned, newest first. It needs nothing from the node. */
export function Claims() {
  const open = claims.value.filter(
    (claim) => claim.game === undefined && (claim.failure !== undefined || proofsOf(claim).length > 0),
  );
  if (open.length === 0) return null;
  return (
    <Card title="Not spawned yet">
      <ul class="claims stack">
        {open.reverse().map((claim) => (
          <ClaimRow key={claim.hash} claim={claim} />
        ))}
      </ul>
      {open.some((claim) => proofsOf(claim).length > 0) && (
        <small>
          A claim file shows that you knew the start at that entry. Anyone can check it offline, with{" "}
          <code>lifeledger verify</code>.
        </small>
      )}
    </Card>
  );
}

function ClaimRow({ claim }: { claim: Claim }) {
  const board = useMemo(() => boardOf(claim.rows), [claim.rows]);
  const ledgerId = pinnedId.text.value ?? "";
  const isUnderWay = claimUnderWay.value?.hash === claim.hash;
  // A spawn that failed may still get into the log, which removes this row.
  const lateSpawn = { key: `spawn under ${claim.hash}`, load: () => findSpawn(claim, ledgerId) };
  useRead(isUnderWay ? undefined : lateSpawn, { followMs: 5000 });

  function spawnInLab() {
    if (route.value.path !== "/lab") navigate(paths.lab);
    return spawn({ ...claim, board });
  }

  return (
    <li>
      <Thumbnail board={board} label={`A start with ${count(board.population(), "live cell")}`} />
      <div class="stack tight">
        {proofsOf(claim).map((proof) => (
          <p key={proof.ledger}>
            Claimed under {claim.rule} in entry {number(proof.index)}
            {proof.ledger !== ledgerId && " of another ledger"}.{" "}
            <SaveLink {...fileOf(claim, proof)}>Save the claim file</SaveLink>
          </p>
        ))}
        {claim.sender !== me.value && (
          <p>
            It belongs to <Player account={claim.sender} />, which would pay for it.
          </p>
        )}
        {claim.failure && <p class="failure">{claim.failure}</p>}
        <div class="row wrap">
          <SpendButton disabled={isSpawning()} onClick={spawnInLab}>
            Spawn it for {count(spawnCost.value, "credit")}
          </SpendButton>
          <Button disabled={isUnderWay} onClick={() => confirm(REMOVAL_WARNING) && removeClaim(claim)}>
            Remove
          </Button>
        </div>
      </div>
    </li>
  );
}
