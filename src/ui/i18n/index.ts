import { createSignal } from "solid-js";
import { readPreference, writePreference } from "../kit/preference.ts";
import { createCatalogue, type Entries, patternOf } from "./catalogue.ts";

export type Language = "en" | "zh-CN";

type Text = () => Promise<{ default: Entries }>;

const [language, setLanguage] = createSignal<Language>("en");
export { language };

const chinese = createCatalogue();
/** The language that is shown, or will be once its text has come. */
let wanted: Language = "en";

/** The text of each part that the page has loaded. */
const texts = new Set<Text>([() => import("chinese:first")]);
/** Any `say` sentence may have been stored, so they come together, when the first is to be shown. */
const said: Text = () => import("chinese:said");
const [awaitsSaid, setAwaitsSaid] = createSignal(true);
let fetchingSaid: Promise<void> | undefined;

/** A sentence of the page, in its language. Reactive: call it where it is drawn, not once per module. */
export function t(literals: TemplateStringsArray, ...values: (string | number)[]): string {
  const translation = language() === "en" ? undefined : chinese.fill(patternOf(literals), values);
  return translation ?? String.raw({ raw: literals }, ...values);
}

/**
 * The same for a sentence that was marked with `say` and so arrives in English. A lazy part comes with these.
 * On the first screen it is blank until they are there, so await `translatable` unless it is drawn reactively.
 */
export function translate(english: string): string {
  if (language() === "en") return english;
  const isName = !english.includes(" ");
  if (isName || chinese.has(english) || !awaitsSaid()) return chinese.translate(english);
  void translatable();
  return "";
}

/** What stands between two sentences. A Chinese full stop has its own space. */
export function sentenceGap(): string {
  return language() === "en" ? " " : "";
}

export async function translatable(): Promise<void> {
  texts.add(said);
  if (wanted === "en") return;
  await (fetchingSaid ??= fetchText(said)
    .catch(() => undefined)
    .then(() => void setAwaitsSaid(false)));
}

/** The build puts this around each `import()` of a part of the page. English serves if the text cannot be fetched. */
export async function withText<Part>(part: Promise<Part>, text: Text, translates = false): Promise<Part> {
  texts.add(text);
  const own = wanted !== "en" && fetchText(text).catch(() => undefined);
  return (await Promise.all([part, own, translates && translatable()]))[0];
}

async function fetchText(text: Text): Promise<void> {
  chinese.add((await text()).default);
}

async function activate(next: Language): Promise<void> {
  wanted = next;
  if (next !== "en")
    await Promise.all([...texts].map((text) => (text === said ? translatable() : fetchText(text))));
  if (wanted !== next) return;
  document.documentElement.lang = next;
  setLanguage(next);
}

/** Starts in the language chosen earlier, or else in the first of the browser's that the page speaks. */
export function restoreLanguage(): Promise<void> {
  const spoken = [readPreference("language") ?? "", ...navigator.languages].find((tag) =>
    /^(en|zh)\b/.test(tag),
  );
  return activate(spoken?.startsWith("zh") ? "zh-CN" : "en");
}

export function chooseLanguage(next: Language): Promise<void> {
  writePreference("language", next);
  return activate(next);
}
