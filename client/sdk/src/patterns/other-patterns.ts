// A file may hold several patterns. Only one is read, so the user is told of the others.

import type { Line } from "./lines.js";

const HEADER = /^(x\s*=\s*\d|#life\s*1|#mcell|\[m2\])/i;

/** A line of RLE, an apgcode, JSON, a drawing or numbers. */
const CELLS =
  /[\dbo]\$[\dbo$]{1,99}!|^([\dbo.A$]{2,}!|[\dbo.A]+\$[\dbo.A$]+$|x[spq]\d+_|\{\s*"|([01]{3,}|OO+)$|[.Oo*X#]*(\.[Oo*X#]|[Oo*X]\.)[.Oo*X#]*$|\[*\d+[\s,;]+\d[\d\s,;[\]]*$)/;

/** The lines from a pattern's first up to the header of the next. */
export function upToNextHeader([first, ...rest]: [Line, ...Line[]]): [Line, ...Line[]] {
  const cells = [first, ...rest].findIndex(({ text }) => /^(?!\[m2|(x|y|rule)\s*=)([^#!]|#L )/i.test(text));
  const next = rest.findIndex(({ text }, at) => at >= cells && (HEADER.test(text) || text.startsWith("#N ")));
  return [first, ...(cells < 0 || next < 0 ? rest : rest.slice(0, next))];
}

/** Warns if there seems to be a pattern outside the lines that were read, or after their closing `!`. */
export function warnOfOthers(text: string, first: number, last: number): string[] {
  const other = text.split("\n").findIndex((line, at) => {
    if (at + 1 >= first && at + 1 < last) return false;
    const unread = at + 1 === last ? line.replace(/^[^!]*(!\[[^/].*|!?)/, "") : line;
    const bare = unread.slice(0, 200).replace(/\[\/?code\]|<\/?pre>|`|^\s*(#[^.#LM]|!).*/gi, "");
    return HEADER.test(bare.trim()) || CELLS.test(bare.trim());
  });
  const what = other + 1 < first ? "another pattern comes first" : "a second pattern follows";
  return other < 0 ? [] : [`${what}, on line ${other + 1}, and was not read`];
}
