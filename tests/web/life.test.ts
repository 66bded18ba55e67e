import assert from "node:assert/strict";
import { test } from "node:test";
import { findFate } from "../../client/web/src/life/fate";
import { LIFE, ruleNumber, ruleText } from "../../client/web/src/life/rule";
import { parseRule, parseRuleAndTorus } from "../../client/web/src/life/spelling";
import { advance } from "../../client/web/src/life/step";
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

interface FateCase {
  name: string;
  rule: string;
  board: string[];
  lifespan: number;
  period: number;
  population: number;
  peak_population: number;
  ship?: object;
}

for (const { name, rule, board, lifespan, period, population, peak_population, ship } of labCases<FateCase>(
  "fates",
)) {
  test(`fate: ${name}`, () => {
    const expected = { settled: true, lifespan, period, population, peakPopulation: peak_population, ship };
    assert.deepEqual(findFate(drawn(...board), parseRule(rule), 10_000), expected);
  });
}

test("fate: gives up at the limit", () => {
  const glider = drawn(".O......", "..O.....", "OOO.....", "........", "........", "........");
  assert.deepEqual(findFate(glider, LIFE, 20), { settled: false, generations: 20 });
});
