import { signal } from "@preact/signals";
import { messageOf } from "../text";
import { later } from "./timing";

const READING_MS_PER_CHARACTER = 80;

interface Toast {
  text: string;
  tone: "note" | "error";
}

export const toast = signal<Toast | undefined>(undefined);

export function notify(text: string, tone: Toast["tone"] = "note"): void {
  const shown = (toast.value = { text, tone });
  later(Math.max(tone === "error" ? 12_000 : 5000, READING_MS_PER_CHARACTER * text.length), () => {
    if (toast.value === shown) toast.value = undefined;
  });
}

/** An error message is about the player's last action, so the next action clears it. */
export function clearError(): void {
  if (toast.peek()?.tone === "error") toast.value = undefined;
}

/** Does something that the player asked for, and says why if it fails. */
export function attempt(action: () => unknown): void {
  clearError();
  new Promise((resolve) => resolve(action())).catch((error: unknown) => notify(messageOf(error), "error"));
}
