// The player's drafts. They are in IndexedDB, where even the largest leaves room for the wallet.
import { signal } from "@preact/signals";
import { createStore, promisifyRequest, values } from "idb-keyval";
import { HOME } from "../home";
import { Board } from "../life/board";
import { ruleText } from "../life/rule";
import { randomId, storage } from "../state/storage";
import { decodeDraft, type Draft } from "./link";

const NAME = `lifeledger${HOME}:drafts`;
const store = createStore(NAME, "drafts");

export interface Kept extends Draft {
  id: string;
  savedAt: number;
}

/** Newest first. */
export const shelf = signal<Kept[]>([]);
export const cannotStore = signal(false);

const isSame = (one: Draft, other: Draft) =>
  ruleText(one.rule) === ruleText(other.rule) && one.board.equals(other.board);

export const findOnShelf = (draft: Draft) => shelf.value.find((kept) => isSame(kept, draft));

async function change(removed: Kept[], added: Kept[]): Promise<void> {
  shelf.value = [...added, ...shelf.value.filter((kept) => !removed.includes(kept))];
  try {
    await store("readwrite", (drafts) => {
      for (const { id } of removed) drafts.delete(id);
      for (const kept of added) drafts.put(kept, kept.id);
      // Without this, the commit would wait for a page that may be closing.
      drafts.transaction.commit();
      return promisifyRequest(drafts.transaction);
    });
    cannotStore.value = false;
  } catch {
    cannotStore.value = true;
  }
}

/** The tab that drew this draft may have gone on, and replaced it. */
export const putBack = (kept: Kept) => void change([kept], [kept]);

export const discard = (kept: Kept) => void change([kept], []);

/** Each version gets a new id, so no other tab can replace it. It takes the place of any that is the same. */
export function keep({ board, rule }: Draft, replaced?: Kept): [Kept, Promise<void>] {
  const kept = { board, rule, id: randomId(), savedAt: Date.now() };
  try {
    sessionStorage.setItem(NAME, kept.id);
  } catch {
    // A reload of this tab will open the newest of all tabs' drafts.
  }
  const removed = shelf.value.filter((other) => other === replaced || isSame(other, kept));
  return [kept, change(removed, [kept])];
}

/** Gives the draft that this tab had, or else the newest. */
export async function loadShelf(): Promise<Kept | undefined> {
  try {
    shelf.value = (await values<Kept>(store))
      .map(({ board, ...rest }) => ({ ...rest, board: new Board(board.width, board.height, board.words) }))
      .sort((a, b) => b.savedAt - a.savedAt);
  } catch {
    cannotStore.value = true;
  }
  try {
    await takeOverRelease1Draft();
    return shelf.value.find(({ id }) => id === sessionStorage.getItem(NAME)) ?? shelf.value[0];
  } catch {
    return shelf.value[0];
  }
}

async function takeOverRelease1Draft(): Promise<void> {
  const text = storage.get("draft");
  if (text === undefined) return;
  await keep(decodeDraft(text))[1];
  if (!cannotStore.value) storage.remove("draft");
}
