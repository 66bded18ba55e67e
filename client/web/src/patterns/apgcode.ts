import { errorAt, excerpt } from "@sdk/patterns/lines";
import { Sketch } from "@sdk/patterns/pattern";
import type { Reader } from "./layout";

const STRIP_HEIGHT = 5;

/** Alone, before `/rule`, or in a link to Catagolue. */
export const APGCODE = /^(?:<?\S*\/object\/)?x[spq]\d+_([^./?#>]*)(?:\/([^.?#>]*?)\/?)?(?:[?#>]\S*)?$/;

export const readApgcode: Reader = ([line, ...rest], { readRule }) => {
  const [, code = "", rule] = APGCODE.exec(line.text) ?? [];
  if (code === "") throw errorAt(line, "the apgcode is cut short: nothing follows '_'");
  const [stray] = /[^\da-z]/u.exec(code) ?? [];
  if (stray) throw errorAt(line, `unexpected ${excerpt(stray)} in an apgcode`);
  const second = rest.find(({ text }) => APGCODE.test(text));
  if (second) throw errorAt(second, "this is a second apgcode; give one at a time");

  const sketch = new Sketch();
  let [x, y] = [0, 0];
  for (const [token] of code.matchAll(/y.?|./g)) {
    const digit = parseInt(token.slice(-1), 36);
    if (token === "y") throw errorAt(line, "in an apgcode, a digit or a letter must follow 'y'");
    if (token === "z") [x, y] = [0, y + STRIP_HEIGHT];
    else if (token.length > 1) x += 4 + digit;
    else if (token === "w" || token === "x") x += token === "w" ? 2 : 3;
    else {
      for (let row = 0; row < STRIP_HEIGHT; row++) if ((digit >> row) & 1) sketch.add(line, x, y + row);
      x++;
    }
  }
  return {
    ...(rule && readRule(line, rule)),
    live: sketch.finish(),
    lastLine: line.number,
    readAs: "an apgcode",
  };
};
