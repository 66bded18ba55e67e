// Where a start stands in the contest: among all starts, and in each class that it fits.
import type { Game, Schemas } from "@sdk/ledger/types";
import { CLASSES } from "@sdk/life/contest";
import { api } from "../api";
import { useRead } from "../state/reads";
import { paths } from "../state/router";
import { number } from "../text";
import { GameLink } from "./Name";
import { Fact } from "./parts";

/** Scores change a moment after the log does, so they are also polled. */
export const SCORE_REFRESH = { followMs: 3000, repeatMs: () => 10_000 };

export const className = (maxCells: number | string) => `Up to ${maxCells} cells`;

export const rankingPath = (by: string, rule: string, maxCells?: number) =>
  paths.fame({ by, rule, ...(maxCells && { max_cells: String(maxCells) }) });

export const CopyOf = ({ game }: { game: number }) => (
  <>
    a copy of <GameLink game={game} />, which was found earlier and has the same shape or the same ending
  </>
);

/** Rows of a `facts` list. */
export function GameRanks({ game }: { game: Game }) {
  const standing = useRead(game.fate ? api.standing(game.game) : undefined, SCORE_REFRESH).value;
  const copyOf = standing ? standing.copy_of : game.copy_of;
  const place = ({ rank, ranked }: Schemas["Rank"], maxCells?: number) => (
    <a href={rank ? rankingPath("lifespan", game.rule, maxCells) : rankingPath("unsettled", game.rule)}>
      {rank ? `${number(rank)} of ${number(ranked)}` : "Not ranked: it has not settled"}
    </a>
  );
  return (
    <>
      {copyOf === null ? (
        standing && <Fact name="Rank">{place(standing)}</Fact>
      ) : (
        <Fact name="Rank">
          None: it is <CopyOf game={copyOf} />.
        </Fact>
      )}
      {standing?.classes.map((each) => (
        <Fact key={each.max_cells} name={className(each.max_cells)}>
          {each.copy_of === null ? (
            place(each, each.max_cells)
          ) : (
            <>
              Not ranked: it is a copy of <GameLink game={each.copy_of} />
            </>
          )}
        </Fact>
      ))}
    </>
  );
}

interface Prospect {
  lifespan: number;
  rule: string;
}

/** The ranks that a new start would take. It asks by lifespan alone, which does not identify the start. */
export function ExpectedRanks({ cells, ...prospect }: Prospect & { cells: number }) {
  const { value } = useRead(api.rank(prospect), SCORE_REFRESH);
  if (!value?.rank) return null;
  return (
    <p class="quiet">
      Unless it is a copy, it would rank {number(value.rank)} of {number(value.ranked + 1)} under{" "}
      {prospect.rule}.
      {CLASSES.map((most) => cells <= most && <ExpectedInClass key={most} {...prospect} max_cells={most} />)}
    </p>
  );
}

function ExpectedInClass(query: Prospect & { max_cells: number }) {
  const { value } = useRead(api.rank(query), SCORE_REFRESH);
  if (!value?.rank) return null;
  return ` ${className(query.max_cells)}: ${number(value.rank)} of ${number(value.ranked + 1)}.`;
}
