// The two questions that can interrupt a spawn before any credits are spent.
import { useEffect, useRef } from "preact/hooks";
import { boardOf } from "@sdk/ledger/rows";
import type { Schemas } from "@sdk/ledger/types";
import { isSpawning, question, spawn, type Question } from "../state/spawning";
import { number } from "../text";
import { CopyOf } from "../ui/Ranks";
import { SpendButton } from "../ui/parts";

export function SpawnQuestion({ claim, consent, appraisal }: Question) {
  const cancel = useRef<HTMLButtonElement>(null);
  useEffect(() => cancel.current?.focus(), []);
  const agreed = appraisal ? { evenIfCopy: true } : { inTheOpen: true };
  const goOn = () => spawn({ ...claim, board: boardOf(claim.rows) }, { ...consent, ...agreed });
  return (
    <div class="card" role="alertdialog" aria-label="Nothing is spent yet" aria-describedby="spawn-warning">
      <div id="spawn-warning" class="stack tight">
        {appraisal ? <CopyWarning {...appraisal} /> : <OpenWarning />}
      </div>
      <div class="row spread wrap">
        <button ref={cancel} onClick={() => (question.value = undefined)}>
          Do not spawn
        </button>
        <SpendButton disabled={isSpawning()} onClick={goOn}>
          {appraisal ? "Spawn the copy" : "Spawn in the open"}
        </SpendButton>
      </div>
    </div>
  );
}

function CopyWarning({ copy_of, classes }: Schemas["Appraisal"]) {
  return (
    <>
      <p class="caution">
        This start is <CopyOf game={Number(copy_of)} />. It would not be ranked among all starts.
      </p>
      {classes.map(
        ({ max_cells, rank, ranked }) =>
          rank !== null && (
            <p key={max_cells} class="quiet">
              It would still rank {number(rank)} of {number(ranked + 1)} among starts of up to {max_cells}{" "}
              cells.
            </p>
          ),
      )}
    </>
  );
}

const OpenWarning = () => (
  <p class="caution">
    This node says that it takes no claims. It may be old, or it may be lying in order to see your start.
    Without a claim, whoever carries your spawn can spawn the start first, and be listed as its finder.
  </p>
);
