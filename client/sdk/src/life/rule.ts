/** A neighbourhood is identified by its number of cells. */
export const NEIGHBOURHOODS = [4, 6, 8, 12, 24] as const;
export type Neighbourhood = (typeof NEIGHBOURHOODS)[number];

/** An outer-totalistic rule. Bit k of a mask stands for k live neighbours. */
export interface Rule {
  birth: number;
  survival: number;
  neighbours: Neighbourhood;
}

export const LIFE: Rule = { birth: 0b1000, survival: 0b1100, neighbours: 8 };

export function isNeighbour(neighbours: Neighbourhood, dx: number, dy: number): boolean {
  if (dx === 0 && dy === 0) return false;
  const steps = Math.abs(dx) + Math.abs(dy);
  const reach = Math.max(Math.abs(dx), Math.abs(dy));
  switch (neighbours) {
    case 4:
      return steps === 1;
    case 6:
      return reach === 1 && dx !== -dy;
    case 8:
      return reach === 1;
    case 12:
      return steps <= 2;
    case 24:
      return reach <= 2;
  }
}

/** The ledger knows only the neighbourhoods of radius 1. */
export const suitsLedger = (rule: Rule) => rule.neighbours <= 8;

export const countsOf = (mask: number) => [...Array(25).keys()].filter((k) => mask & (1 << k));

/** The same rule on another neighbourhood, without the counts that cannot occur there. */
export function onNeighbourhood(rule: Rule, neighbours: Neighbourhood): Rule {
  const possible = (2 << neighbours) - 1;
  return { birth: rule.birth & possible, survival: rule.survival & possible, neighbours };
}

export function ruleNumber(rule: Rule): number {
  const sum = (mask: number) => countsOf(mask).reduce((total, k) => total + 4 ** k, 0);
  return sum(rule.birth) + 2 * sum(rule.survival);
}

/** The protocol's notation if it can express the rule, or else Golly's notation for range rules. */
export function ruleText({ birth, survival, neighbours }: Rule): string {
  if (neighbours > 8) return `R2,C2,S${ranges(survival)},B${ranges(birth)},N${neighbours === 12 ? "N" : "M"}`;
  const suffix = { 4: "V", 6: "H" }[neighbours as number] ?? "";
  return `B${countsOf(birth).join("")}/S${countsOf(survival).join("")}${suffix}`;
}

function ranges(mask: number): string {
  const firsts = countsOf(mask & ~(mask << 1));
  const lasts = countsOf(mask & ~(mask >> 1));
  return firsts.map((first, i) => (first === lasts[i] ? first : [first, lasts[i]].join("-"))).join(",");
}
