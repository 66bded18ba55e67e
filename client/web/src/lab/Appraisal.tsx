import { api } from "../ledger/api";
import { jsonRowsOf } from "../ledger/rows";
import type { Board } from "../life/board";
import type { Fate } from "../life/fate";
import { ruleText, type Rule } from "../life/rule";
import { useRead } from "../state/reads";
import { number } from "../text";
import { GameLink } from "../ui/Name";

/** The contest ranks a start only if it repeats within this many generations. */
const contestLimit = ({ width }: Board) => (width <= 64 ? 1_000_000 : 100_000);

/** Asks the node how a start would rank, once its fate is known. Without a board it sends no request. */
export function useAppraisal(board: Board | undefined, rule: Rule, fate: Fate | undefined) {
  const isRanked = board && fate?.settled && fate.lifespan + fate.period <= contestLimit(board);
  const lifespan = isRanked ? fate.lifespan : undefined;
  return useRead(board && api.appraisal({ rule: ruleText(rule), rows: jsonRowsOf(board), lifespan }), {
    followMs: 10_000,
  });
}

export function Appraisal({ value, error, rule }: ReturnType<typeof useAppraisal> & { rule: Rule }) {
  if (error) return <p class="caution">Whether it is a copy is not known. {error}</p>;
  if (!value) return null;
  if (value.copy_of !== null) {
    return (
      <p class="caution">
        This is a copy of <GameLink game={value.copy_of} />, shifted, rotated or mirrored. It would not be
        ranked.
      </p>
    );
  }
  return (
    <p class="quiet">
      {value.rank === null
        ? "It is not a copy. Its rank is not known until the node has run it further."
        : `It would rank ${number(value.rank)} of ${number(value.ranked + 1)} under ${ruleText(rule)}.`}
      {!value.complete && " The node has not scored every game yet, so it may still be a copy."}
    </p>
  );
}
