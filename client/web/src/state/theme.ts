import { computed, effect, signal } from "@preact/signals";
import { storage } from "./storage";

const system = matchMedia("(prefers-color-scheme: dark)");
const systemIsDark = signal(system.matches);
system.addEventListener("change", () => (systemIsDark.value = system.matches));

const choice = signal(storage.get("theme"));

export const theme = computed(() => choice.value ?? (systemIsDark.value ? "dark" : "light"));

effect(() => {
  document.documentElement.dataset.theme = theme.value;
});

export function toggleTheme(): void {
  choice.value = theme.value === "dark" ? "light" : "dark";
  storage.set("theme", choice.value);
}
