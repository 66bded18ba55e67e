// The player's drafts. They are in IndexedDB, where even the largest leaves room for the wallet.
import { signal } from "@preact/signals";
import { createStore, promisifyRequest, values } from "idb-keyval";
import { HOME } from "../home";
import { Board } from "../life/board";
import { ruleText } from "../life/rule";
import { storage } from "../state/storage";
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

/** Another tab that went on from this draft will have taken it off the shelf. */
export const putBack = (kept: Kept) => void change([kept], [kept]);

export const discard = (kept: Kept) => void change([kept], []);

/** Each version gets a new id, so two tabs that go on from one draft keep two. */
export function keep({ board, rule }: Draft, replaced?: Kept): [Kept, Promise<void>] {
  const kept = { board, rule, id: crypto.getRandomValues(new Uint32Array(2)).join("-"), savedAt: Date.now() };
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
