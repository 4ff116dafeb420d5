import { createSignal } from "solid-js";
import { readPreference, writePreference } from "../kit/preference.ts";
import { type Catalogue, patternOf } from "./catalogue.ts";

export type Language = "en" | "zh-CN";

const [active, setActive] = createSignal<{ language: Language; catalogue?: Catalogue }>({ language: "en" });

export const language = (): Language => active().language;

/** A sentence of the page, in its language. Reactive: call it where it is drawn, not once per module. */
export function t(literals: TemplateStringsArray, ...values: (string | number)[]): string {
  return active().catalogue?.fill(patternOf(literals), values) ?? String.raw({ raw: literals }, ...values);
}

/** The same for a sentence that was marked with `say` and so arrives in English. */
export function translate(english: string): string {
  return active().catalogue?.translate(english) ?? english;
}

async function activate(next: Language): Promise<void> {
  const catalogue = next === "en" ? undefined : (await import("./chinese.ts")).chinese;
  document.documentElement.lang = next;
  setActive({ language: next, catalogue });
}

/** Starts in the language chosen earlier, or else in the first of the browser's that the page speaks. */
export function restoreLanguage(): Promise<void> {
  const wanted = [readPreference("language") ?? "", ...navigator.languages].find((tag) =>
    /^(en|zh)\b/.test(tag),
  );
  return activate(wanted?.startsWith("zh") ? "zh-CN" : "en");
}

export function chooseLanguage(next: Language): Promise<void> {
  writePreference("language", next);
  return activate(next);
}
