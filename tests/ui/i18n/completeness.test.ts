import { expect, test } from "vitest";
import { readSource, sourceFiles } from "../../../src/setup/marked-sentences.ts";
import { type Entries, keyOf } from "../../../src/ui/i18n/catalogue.ts";

const areas = import.meta.glob<Entries>("../../../src/ui/i18n/zh/*.json", { eager: true, import: "default" });
const entries = Object.entries(areas).flatMap(([path, area]) =>
  Object.entries(area).map(([english, chinese]) => ({ file: path.split("/").at(-1), english, chinese })),
);
const marked = new Map(
  sourceFiles("src").flatMap((file) => readSource(file).sentences.map(({ pattern }) => [pattern, file])),
);

test("no two sentences have the same key", () => {
  const byKey = new Map([...marked.keys()].map((pattern) => [keyOf(pattern), pattern]));
  expect([...marked.keys()].filter((pattern) => byKey.get(keyOf(pattern)) !== pattern)).toEqual([]);
});

test("every marked sentence has its Chinese", () => {
  const translated = new Set(entries.map(({ english }) => english));
  const missing = [...marked].filter(([pattern]) => !translated.has(pattern));
  expect(marked.size).toBeGreaterThan(0);
  expect(missing.map(([pattern, file]) => `${file}: ${pattern}`).join("\n")).toBe("");
});

test("every translation is of a sentence that the source has", () => {
  const unused = entries.filter(({ english }) => !marked.has(english));
  expect(unused.map(({ file, english }) => `${file}: ${english}`).join("\n")).toBe("");
});

test("a translation has the placeholders of its English", () => {
  const placeholders = (text: string) => [...new Set(text.match(/\{\d+\}/g))].sort().join();
  expect(entries.filter(({ english, chinese }) => placeholders(english) !== placeholders(chinese))).toEqual(
    [],
  );
});
