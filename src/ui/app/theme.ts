import { createSignal } from "solid-js";
import { readPreference, writePreference } from "../kit/preference.ts";

export type Theme = "system" | "light" | "dark";

const stored = readPreference("theme");
const initial: Theme = stored === "light" || stored === "dark" ? stored : "system";
const [theme, setTheme] = createSignal<Theme>(initial);
export { theme };

export function restoreTheme(): void {
  document.documentElement.dataset.theme = initial;
}

export function chooseTheme(next: Theme): void {
  writePreference("theme", next);
  document.documentElement.dataset.theme = next;
  setTheme(next);
}
