import { StorageFailure } from "../errors.js";
import { messageOf } from "../text.js";

/** Where pins, checkpoints and claims are kept. `localStorage` is one. Neither function may be async. Each name starts with "lifeledger ". */
export interface Storage {
  getItem: (name: string) => string | null | undefined;
  setItem: (name: string, value: string) => void;
}

/** Keeps nothing after the program ends, so each run trusts the first key that it meets unless it is given one. */
export function memoryStorage(): Storage {
  const items = new Map<string, string>();
  return { getItem: (name) => items.get(name), setItem: (name, value) => void items.set(name, value) };
}

/** One item of a storage. */
export function itemOf(storage: Storage, kind: "pin" | "checkpoint" | "claim", of: string) {
  const name = `lifeledger ${kind} ${of}`;
  function attempt<T>(action: string, call: () => T): T {
    try {
      const result = call();
      if (result instanceof Promise) throw new TypeError("Its functions must not be async.");
      return result;
    } catch (cause) {
      throw new StorageFailure(`The storage cannot ${action} a ${kind}. ${messageOf(cause)}`, { cause });
    }
  }
  return {
    name,
    get: () => attempt("read", () => storage.getItem(name)) ?? undefined,
    set: (value: string) => attempt("write", () => storage.setItem(name, value)),
  };
}
