// The one editor that the lab shows. Its draft outlives the page and the tab.

import { effect, signal } from "@preact/signals";
import { LIFE } from "../life/rule";
import type { Layout } from "../patterns/layout";
import { LIBRARY } from "../patterns/library";
import { defaultSize, place } from "../patterns/pattern";
import { readPattern, textOf } from "../patterns/read";
import { dim } from "../state/connection";
import { storage } from "../state/storage";
import { throttled } from "../state/timing";
import { notify } from "../state/toasts";
import { messageOf } from "../text";
import { Editor } from "./editor";
import { decodeDraft, encodeDraft, type Draft } from "./link";

/** A larger draft would crowd out of storage what matters more: the wallet. */
const MOST_STORED_CELLS = 300_000;

function storedDraft(): Draft {
  try {
    return decodeDraft(storage.get("draft") ?? "");
  } catch {
    return { board: place(readPattern(LIBRARY["R-pentomino"] ?? "")), rule: LIFE };
  }
}

export const editor = new Editor(storedDraft());
export const tool = signal<"draw" | "erase" | "select" | "pan">("draw");

/** How to read the next table, if the user has said. */
export const layout = signal<Layout | undefined>(undefined);
/** How the last pattern was read, while it is the draft. */
export const reading = signal<{ draft: Draft; said: string; warnings: string[] } | undefined>(undefined);

let stored = editor.draft.value;
const store = throttled(300, () => {
  stored = editor.draft.peek();
  if (stored.board.population() <= MOST_STORED_CELLS) storage.set("draft", encodeDraft(stored));
});
effect(() => {
  if (editor.draft.value !== stored) store();
});

/** Replaces the draft. A pattern that names no board gets the ledger's, if it fits that. */
export function openText(text: string, name = "the text"): void {
  const pattern = readPattern(text, layout.value);
  const size = defaultSize(pattern, { width: dim.value, height: dim.value });
  editor.edit({ board: place(pattern, size), rule: pattern.rule ?? LIFE });
  const said = `Read ${name} as ${pattern.readAs}.`;
  const warnings = (pattern.warnings ?? []).map((warning) => `Warning: ${warning}.`);
  reading.value = { draft: editor.draft.value, said, warnings };
  layout.value = undefined;
  notify([said, ...warnings].join(" "));
}

export async function openFile(file: File): Promise<void> {
  try {
    openText(await textOf(file), file.name);
  } catch (error) {
    throw new Error(`${file.name}: ${messageOf(error)}`);
  }
}
