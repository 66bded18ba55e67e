import { quote } from "../text.js";
import { MAX_SIDE, type Size } from "./board.js";
import { countsOf, type Neighbourhood, type Rule } from "./rule.js";

export const NAMED_RULES: Record<string, string> = {
  Life: "B3/S23",
  HighLife: "B36/S23",
  "Day & Night": "B3678/S34678",
  Seeds: "B2/S",
  "Life without Death": "B3/S012345678",
  "34 Life": "B34/S34",
  "2x2": "B36/S125",
  Anneal: "B4678/S35678",
  Coral: "B3/S45678",
  Diamoeba: "B35678/S5678",
  DryLife: "B37/S23",
  Maze: "B3/S12345",
  Mazectric: "B3/S1234",
  Morley: "B368/S245",
  Replicator: "B1357/S1357",
};

/** The terminal client knows these too. The lab's menu leaves them out. */
const OTHER_NAMES =
  "Conway=B3/S23 ConwaysLife=B3/S23 ConwaysGameOfLife=B3/S23 GameOfLife=B3/S23 Amoeba=B357/S1358 " +
  "AntiLife=B0123478/S01234678 Assimilation=B345/S4567 Coagulations=B378/S235678 DotLife=B3/S023 " +
  "EightLife=B3/S238 Fredkin=B1357/S02468 Gnarl=B1/S1 HoneyLife=B38/S238 Flakes=B3/S012345678 " +
  "LiveFreeOrDie=B2/S0 LongLife=B345/S5 LowDeath=B368/S238 Move=B368/S245 PedestrianLife=B38/S23 " +
  "PseudoLife=B357/S238 Serviettes=B234/S Stains=B3678/S235678 Vote=B5678/S45678 WalledCities=B45678/S2345";

const simplify = (name: string) => name.toLowerCase().replace(/and|[^a-z\d]/g, "");

const SPELLING_BY_NAME = new Map(
  [...Object.entries(NAMED_RULES), ...OTHER_NAMES.split(" ").map((pair) => pair.split("="))].map(
    ([name = "", spelling]) => [simplify(name), spelling],
  ),
);

const SUFFIXES: Record<string, Neighbourhood> = { v: 4, h: 6 };
const RANGE_SHAPES: Record<string, Neighbourhood> = { "1n": 4, "1h": 6, "1m": 8, "2n": 12, "2m": 24 };

/** Reads a rule's name, any B/S spelling, a range rule, or its number on the given neighbourhood. */
export function parseRule(written: string, neighbours: Neighbourhood = 8): Rule {
  const bare = written.trim().replace(/(history|super)$/i, "");
  const text = (SPELLING_BY_NAME.get(simplify(bare)) ?? bare).toLowerCase().replace(/\s/g, "");
  const refuse = (why: string) => new Error(`${quote(written.trim())} ${why}.`);

  const rule = readNumber(text, neighbours) ?? readRange(text, refuse) ?? readCounts(text);
  if (!rule) throw refuse(whyUnreadable(text));
  if ((rule.birth | rule.survival) >>> (rule.neighbours + 1) !== 0) {
    throw refuse(`counts more neighbours than the ${rule.neighbours} that a cell has`);
  }
  return rule;
}

const OTHER_GRIDS: Record<string, string> = {
  P: "a plane",
  K: "a Klein bottle",
  C: "a cross-surface",
  S: "a sphere",
};

/** Reads a rule with Golly's suffix for the board, as in `B3/S23:T32,32`, or without. */
export function parseRuleAndTorus(written: string, neighbours?: Neighbourhood): { rule: Rule; torus?: Size } {
  const [name = "", grid] = written.split(/:(.*)/).map((part) => part.trim());
  const rule = parseRule(name, neighbours);
  if (grid === undefined) return { rule };

  const refuse = (what: string) =>
    new Error(`The grid ${quote(grid)} is ${what}; only a plain torus is supported.`);
  const [, across, down = across] = /^T(\d+)(?:,(\d+))?$/i.exec(grid.replace(/\s/g, "")) ?? [];
  if (across === undefined) {
    throw refuse(OTHER_GRIDS[grid.charAt(0).toUpperCase()] ?? (/[+-]/.test(grid) ? "shifted" : "unknown"));
  }
  const [width, height] = [Number(across), Number(down)];
  if (width === 0 || height === 0) throw refuse("infinite");
  if (Math.max(width, height) > MAX_SIDE)
    throw new Error(`The grid ${quote(grid)} is past the limit of ${MAX_SIDE} cells a side.`);
  return { rule, torus: { width, height } };
}

function whyUnreadable(text: string): string {
  if (
    /^brian|^wireworld$|^starwars$|^[bs]?\d*\/[bs]?\d*\/[cg]?\d+[vh]?$|^g\d+b|^b\d*s\d*[cg]\d+/.test(text)
  ) {
    return "is a multi-state rule; only two states are supported";
  }
  if (/^map|^[bs][\d/bs]*\d-?[aceijkmnopqrtwyz]/.test(text)) {
    return "is non-totalistic; only rules that count neighbours are supported";
  }
  return "is no rule that is known here. Write it like B3/S23, or give its name or number";
}

/** A shift by more than 31 would wrap around. Such counts become 31, which is refused later. */
const bit = (k: number) => 1 << Math.min(k, 31);

const maskOf = (digits = "") => Array.from(digits).reduce((mask, digit) => mask | bit(Number(digit)), 0);

function readCounts(text: string): Rule | undefined {
  const suffix = SUFFIXES[text.slice(-1)];
  const body = (suffix ? text.slice(0, -1) : text).replace(/(\/.*)\/[cg]?2$|\/c[0-2]$/, "$1");
  const lists =
    /^b(?<b>\d*)(?:[/_]?s|\/|$)(?<s>\d*)$/.exec(body) ??
    /^s(?<s>\d*)(?:[/_]?b|\/|$)(?<b>\d*)$/.exec(body) ??
    /^(?<s>\d*)\/b?(?<b>\d*)$/.exec(body) ??
    /^(?<b>\d*)\/s(?<s>\d*)$/.exec(body);
  if (!lists) return undefined;
  return { birth: maskOf(lists.groups?.b), survival: maskOf(lists.groups?.s), neighbours: suffix ?? 8 };
}

function readNumber(text: string, neighbours: Neighbourhood): Rule | undefined {
  const [, digits, suffix = ""] = /^(\d{1,20})([vh]?)$/.exec(text) ?? [];
  if (digits === undefined) return undefined;
  const rule = { birth: 0, survival: 0, neighbours: SUFFIXES[suffix] ?? neighbours };
  for (let rest = BigInt(digits), k = 0; rest > 0n; rest >>= 2n, k++) {
    if (rest & 1n) rule.birth |= bit(k);
    if (rest & 2n) rule.survival |= bit(k);
  }
  return rule;
}

function readRange(text: string, refuse: (why: string) => Error): Rule | undefined {
  const fields = /^r(\d+),c(\d+),(?:m([01]),)?s([\d,.-]*),b([\d,.-]*?)(?:,n(.+))?$/.exec(text);
  if (!fields) return undefined;
  const [, range, states, middle, survival = "", birth = "", shape = "m"] = fields;
  if (Number(states) > 2) throw refuse("is a multi-state rule; only two states are supported");

  const neighbours = RANGE_SHAPES[`${Number(range)}${shape}`];
  if (!neighbours) throw refuse("has a neighbourhood other than those of 4, 6, 8, 12 and 24 cells");

  const read = (list: string) =>
    list
      .split(",")
      .filter(Boolean)
      .reduce((mask, item) => {
        const [, first, last = first] = /^(\d+)(?:(?:-|\.\.)(\d+))?$/.exec(item) ?? [];
        const [least, most] = [Number(first), Number(last)];
        if (!(least <= most)) throw refuse(`has ${quote(item)} where a count or a range should be`);
        return countsOf(-1).reduce(
          (all, k) => (k >= least && k <= most ? all | bit(k) : all),
          mask | bit(most),
        );
      }, 0);
  // With M1 a live cell counts itself.
  return { birth: read(birth), survival: read(survival) >>> Number(middle ?? 0), neighbours };
}
