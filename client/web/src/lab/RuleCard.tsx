import {
  NEIGHBOURHOODS,
  onNeighbourhood,
  ruleNumber,
  ruleText,
  type Neighbourhood,
  type Rule,
} from "@sdk/life/rule";
import { NAMED_RULES } from "@sdk/life/spelling";
import { Card, Failure, Menu } from "../ui/parts";
import { applyTypedRule, editor, setRule, typedRule } from "./session";

const SHAPES: Record<Neighbourhood, string> = {
  4: "4: von Neumann",
  6: "6: hexagonal",
  8: "8: Moore",
  12: "12: diamond",
  24: "24: 5x5 square",
};

export function RuleCard() {
  const { rule } = editor.draft.value;
  const pending = typedRule.value;
  const spelling = ruleText(rule);
  const name = Object.keys(NAMED_RULES).find((each) => NAMED_RULES[each] === spelling);

  return (
    <Card
      title="Rule"
      aside={
        <small>
          {name && `${name} · `}number {ruleNumber(rule)}
        </small>
      }
    >
      <div class="row">
        <input
          class="grow"
          aria-label="Rule: B/S text, name or number"
          list="named-rules"
          spellcheck={false}
          value={pending?.text ?? spelling}
          onInput={(event) => (typedRule.value = { text: event.currentTarget.value })}
          aria-invalid={pending?.error !== undefined}
          onChange={applyTypedRule}
        />
        <datalist id="named-rules">
          {Object.keys(NAMED_RULES).map((each) => (
            <option key={each} value={each} />
          ))}
        </datalist>
        <Menu
          label="Neighbourhood"
          options={NEIGHBOURHOODS.map((each) => [each, SHAPES[each]] as const)}
          value={rule.neighbours}
          onChoose={(neighbours) => setRule(onNeighbourhood(rule, neighbours))}
        />
      </div>
      {pending?.error && <Failure>{pending.error}</Failure>}
      <Counts rule={rule} list="birth" name="Born" />
      <Counts rule={rule} list="survival" name="Survives" />
    </Card>
  );
}

function Counts({ rule, list, name }: { rule: Rule; list: "birth" | "survival"; name: string }) {
  return (
    <div class="counts">
      <small>{name}</small>
      <div>
        {[...Array(rule.neighbours + 1).keys()].map((k) => (
          <button
            key={k}
            aria-label={`${name} with ${k} neighbours`}
            aria-pressed={Boolean(rule[list] & (1 << k))}
            onClick={() => setRule({ ...rule, [list]: rule[list] ^ (1 << k) })}
          >
            {k}
          </button>
        ))}
      </div>
    </div>
  );
}
