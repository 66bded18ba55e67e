import assert from "node:assert/strict";
import { test } from "node:test";
import { findFate } from "@sdk/life/fate";
import { ruleNumber, ruleText } from "@sdk/life/rule";
import { parseRule, parseRuleAndTorus } from "@sdk/life/spelling";
import { advance } from "@sdk/life/step";
import { place } from "@sdk/patterns/pattern";
import { readPattern } from "../../client/web/src/patterns/read";
import { drawingOf, drawn, labCases, saying } from "./support/vectors";

interface StepCase {
  name: string;
  rule: string;
  steps: number;
  before: string[];
  after: string[];
}

for (const { name, rule, steps, before, after } of labCases<StepCase>("steps")) {
  test(`step: ${name} under ${rule}`, () => {
    const board = advance(drawn(...before), parseRule(rule), steps);
    assert.deepEqual(drawingOf(board), after);
    assert.ok(board.equals(drawn(...after)), "spare bits stay zero");
  });
}

interface RuleCase {
  text: string;
  rule?: string;
  number?: number;
  torus?: number[];
  error?: string;
}

for (const { text, error, ...expected } of labCases<RuleCase>("rules")) {
  test(`rule: “${text}”`, () => {
    if (error) {
      assert.throws(() => parseRuleAndTorus(text), saying(error));
      return;
    }
    const { rule, torus } = parseRuleAndTorus(text);
    const found = {
      rule: ruleText(rule),
      number: ruleNumber(rule),
      ...(torus && { torus: [torus.width, torus.height] }),
    };
    assert.deepEqual(found, expected);
    assert.deepEqual(parseRule(String(found.number), rule.neighbours), rule);
  });
}

type FateCase = ({ board: string[] } | { rle: string; size: [number, number] }) & {
  name: string;
  rule: string;
  max_steps?: number;
  kind: string;
  lifespan?: number;
  period?: number;
  population?: number;
  peak_population?: number;
  ship?: object;
};

for (const each of labCases<FateCase>("fates")) {
  test(`fate: ${each.name}`, () => {
    const { max_steps: limit = 10_000, lifespan, period, population, peak_population, ship } = each;
    const start =
      "board" in each
        ? drawn(...each.board)
        : place(readPattern(each.rle), { width: each.size[0], height: each.size[1] });
    const expected =
      each.kind === "not settled"
        ? { settled: false, generations: limit }
        : { settled: true, lifespan, period, population, peakPopulation: peak_population, ship };
    const firstRepeat = (lifespan ?? Infinity) + (period ?? 0);
    const onProgress = (generations: number) => assert.ok(generations < firstRepeat, "progress is true");
    assert.deepEqual(findFate(start, parseRule(each.rule), limit, onProgress), expected);
  });
}
