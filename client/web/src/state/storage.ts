import { computed, signal } from "@preact/signals";
import { orUndefined } from "@sdk/errors";
import { HOME } from "../home";

/** Nodes under different paths of one site get separate storage. */
const PREFIX = `lifeledger${HOME}:`;

/** What the browser refused to store. It lasts as long as the tab. */
const unsaved = new Map<string, string>();

let memoryOnly: RegExp | undefined;

/** Throws if the name may not be stored, as the browser does if it forbids storage. */
function storageFor(name: string): Storage {
  if (memoryOnly?.test(name)) throw new Error(`${name} is kept in memory only.`);
  return localStorage;
}

/** From now on this page neither reads nor changes what is stored under such names. It has its own, in memory. */
export function keepInMemory(names: RegExp): void {
  memoryOnly = names;
  otherTabWrites.value++;
}

/** Changes when another tab writes. */
export const otherTabWrites = signal(0);
addEventListener("storage", () => otherTabWrites.value++);
// A page in the back-forward cache gets no storage events.
addEventListener("pageshow", ({ persisted }) => persisted && otherTabWrites.value++);

/** Whether the browser lets this site store nothing, as when it blocks cookies. */
export const isStorageBlocked = orUndefined(() => localStorage.length) === undefined;

/** A channel to the other tabs. Firefox forbids one where it blocks cookies, and each tab is then on its own. */
export function channelToTabs<Message>(name: string) {
  const channel = orUndefined(() => new BroadcastChannel(name));
  return {
    tell: (message: Message) => channel?.postMessage(message),
    listen: (listener: (message: Message) => void) =>
      channel?.addEventListener("message", ({ data }: MessageEvent<Message>) => listener(data)),
  };
}

const erasures = channelToTabs<string>(`${PREFIX}erasures`);
erasures.listen((name) => {
  if (unsaved.delete(name)) otherTabWrites.value++;
});

/** A name that no other tab will choose. Plain HTTP has no `crypto.randomUUID`. */
export const randomId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

/** Wraps `localStorage`, and keeps in memory what that cannot store. Forbidden storage counts as empty. */
export const storage = {
  get: (name: string) =>
    unsaved.get(name) ?? orUndefined(() => storageFor(name).getItem(PREFIX + name)) ?? undefined,

  set(name: string, value: string): void {
    try {
      storageFor(name).setItem(PREFIX + name, value);
      unsaved.delete(name);
    } catch {
      unsaved.set(name, value);
    }
  },

  remove(name: string): void {
    unsaved.delete(name);
    orUndefined(() => storageFor(name).removeItem(PREFIX + name));
  },

  /** Also removes it from other tabs that could not store it. */
  erase(name: string): void {
    storage.remove(name);
    erasures.tell(name);
  },

  isDurable: (name: string) => !unsaved.has(name),

  /** The rest of each name that starts with the prefix. */
  list(prefix: string): string[] {
    const saved = orUndefined(() => Object.keys(localStorage)) ?? [];
    const names = new Set([...saved, ...[...unsaved.keys()].map((name) => PREFIX + name)]);
    const start = PREFIX + prefix;
    return [...names].flatMap((name) => (name.startsWith(start) ? [name.slice(start.length)] : [])).sort();
  },
};

/** A stored text as a signal that all tabs share. Setting it to undefined removes it. */
export function stored(name: string) {
  const ownWrites = signal(0);
  const latest = computed(() => ({
    revision: ownWrites.value + otherTabWrites.value,
    text: storage.get(name),
  }));
  const set = (text?: string) => {
    if (text === undefined) storage.remove(name);
    else storage.set(name, text);
    ownWrites.value++;
  };
  return { text: computed(() => latest.value.text), set };
}

/** Has the browser ask before it closes or reloads the page, whenever that would lose something. */
export function askBeforeLeaving(wouldLose: () => boolean): void {
  addEventListener("beforeunload", (event) => {
    if (wouldLose()) event.preventDefault();
  });
}

/** Asks the browser not to delete the site's storage by itself. Plain HTTP cannot ask. */
export function askToPersist(): void {
  void (navigator as Partial<Navigator>).storage?.persist().catch(() => false);
}
