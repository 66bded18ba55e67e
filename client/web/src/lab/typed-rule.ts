// The text in the rule field, until it is applied to the draft.
import { computed, signal } from "@preact/signals";
import { resize } from "../life/edit";
import type { Rule } from "../life/rule";
import { parseRuleAndTorus } from "../life/spelling";
import { messageOf } from "../text";
import { editor } from "./session";

export const typedRule = signal<{ text: string; error?: string } | undefined>(undefined);

computed(() => editor.rule).subscribe(() => (typedRule.value = undefined));

/** A new rule applies to the start, not to the generation that the old rule reached. */
export const setRule = (rule: Rule, board = editor.draft.value.board) => editor.edit({ rule, board });

export function applyTypedRule(): void {
  if (!typedRule.value) return;
  const { text } = typedRule.value;
  const { rule, board } = editor.draft.value;
  try {
    const parsed = parseRuleAndTorus(text, rule.neighbours);
    setRule(parsed.rule, parsed.torus ? resize(board, parsed.torus) : board);
    typedRule.value = undefined;
  } catch (error) {
    typedRule.value = { text, error: messageOf(error) };
  }
}

/** Call this before saving or spawning. On a phone, tapping a button may leave the typed rule unapplied. */
export function requireTypedRule(): void {
  applyTypedRule();
  if (typedRule.value?.error) throw new Error(`Correct the rule first. ${typedRule.value.error}`);
}
