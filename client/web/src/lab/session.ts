// The lab's one editor. Its draft is saved as it changes, and stays until the player deletes it.
import { computed, signal } from "@preact/signals";
import { resize } from "@sdk/life/edit";
import { LIFE, ruleText, type Rule } from "@sdk/life/rule";
import { parseRuleAndTorus } from "@sdk/life/spelling";
import { defaultSize, place } from "@sdk/patterns/pattern";
import { migrateRelease1Draft } from "../earlier-releases";
import type { Choices } from "../patterns/layout";
import { LIBRARY } from "../patterns/library";
import { readPattern, textOf } from "../patterns/read";
import { dim } from "../state/connection";
import { throttled } from "../state/timing";
import { notify } from "../state/toasts";
import { messageOf } from "../text";
import { Editor, type Version } from "./editor";
import type { Draft } from "./link";
import { findSaved, loadSavedDrafts, putBack, saveDraft, type SavedDraft } from "./saved-drafts";

const SAVE_MS = 100;

export const editor = new Editor({ board: place(readPattern(LIBRARY["R-pentomino"] ?? "")), rule: LIFE });
export const isReady = signal(false);
/** The saved copy of the editor's draft. */
export const current = signal<SavedDraft | undefined>(undefined);
export const tool = signal<"draw" | "erase" | "select" | "pan">("draw");
/** Of Random fill, in percent. */
export const density = signal(35);

/** How to read the next pattern, if the user has said. */
export const choices = signal<Choices>({});
/** How the last pattern was read. This is shown until the draft changes. */
export const reading = signal<{ draft: Draft; said: string; warnings: string[] } | undefined>(undefined);

/** The editor's draft, and the last one that was saved or needs no saving. */
let latest = editor.draft.value;
let saved = latest;

/**
 * The only saved draft that a save may replace: this page's last saved version of the draft that is being edited.
 * Drafts that were saved before stay.
 */
let workingCopy: SavedDraft | undefined;

function save(): void {
  if (latest === saved) return;
  const same = findSaved(latest);
  const [stored] = saveDraft(latest, workingCopy);
  workingCopy = same && same !== workingCopy ? undefined : stored;
  [current.value, saved] = [stored, latest];
}

const saveSoon = throttled(SAVE_MS, save);

/** Runs on every change of the draft, including Undo and Redo. */
function follow(draft: Version): void {
  const isAnother = draft.series !== latest.series;
  if (isAnother && (latest !== saved || current.peek())) {
    void saveDraft(latest, workingCopy);
    workingCopy = undefined;
  }
  latest = draft;
  if (isAnother) save();
  else saveSoon();
}

function saveOnLeaving(): void {
  if (latest !== saved) save();
  else if (current.value) putBack(current.value);
}

let opening: Promise<void> | undefined;

/** Drafts can be large, so none is read until the lab is first shown. */
export const startSession = () => void (opening ??= loadSavedDrafts(migrateRelease1Draft).then(resumeDraft));

function resumeDraft(stored: SavedDraft | undefined): void {
  if (stored) editor.resume((current.value = stored));
  saved = latest = editor.draft.value;
  editor.draft.subscribe(follow);
  addEventListener("pagehide", saveOnLeaving);
  document.addEventListener("visibilitychange", save);
  isReady.value = true;
}

/** Opens a draft. The current one stays saved, and Undo brings it back. Returns whether there was one. */
export function openDraft({ board, rule }: Draft): boolean {
  const hadOne = current.value !== undefined || latest !== saved;
  editor.replace({ board, rule });
  return hadOne;
}

/** Opens a pattern under its own rule. If that is not the rule that the lab had, it returns a sentence that says so. */
export function openUnderRule(draft: Draft): string | undefined {
  const [before, after] = [ruleText(editor.rule), ruleText(draft.rule)];
  openDraft(draft);
  return before === after ? undefined : `The rule changed from ${before} to ${after}.`;
}

/** A pattern without a size gets the ledger's, if it fits. One without a rule is of Life, as in the terminal. */
export function openText(text: string, name = "the text"): void {
  const pattern = readPattern(text, choices.value);
  const size = defaultSize(pattern, { width: dim.value, height: dim.value });
  const rule = choices.value.hasOwnRule ? editor.rule : (pattern.rule ?? LIFE);
  const change = openUnderRule({ board: place(pattern, size), rule });
  const why = change && !pattern.rule && "It names no rule, so it runs under Life.";
  const said = [`Read ${name} as ${pattern.readAs}.`, why, change].filter(Boolean).join(" ");
  const warnings = (pattern.warnings ?? []).map((warning) => `Warning: ${warning}.`);
  reading.value = { draft: editor.draft.value, said, warnings };
  choices.value = {};
  notify([said, ...warnings].join(" "));
}

export async function openFile(file: File): Promise<void> {
  try {
    openText(await textOf(file), file.name);
  } catch (error) {
    throw new Error(`${file.name}: ${messageOf(error)}`);
  }
}

/** The text in the rule field, until it is applied to the draft. */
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
