/** Translations by their English, in which `{0}`, `{1}`… stand for values. */
export type Entries = Record<string, string>;

export interface Catalogue {
  /** The translation of a known pattern, with its values put in. */
  fill(pattern: string, values: readonly (string | number)[]): string | undefined;
  /** Recognises a finished English sentence by its pattern. An unknown one comes back as it is. */
  translate(english: string): string;
}

const PLACEHOLDER = /\{(\d+)\}/g;
/** Sentences nest (a failure quotes its cause), but never deeply. */
const MAX_DEPTH = 4;

export function patternOf(literals: readonly string[]): string {
  return literals.reduce((pattern, literal, index) => `${pattern}{${index - 1}}${literal}`);
}

export function createCatalogue(entries: Entries): Catalogue {
  const translations = new Map(Object.entries(entries));
  const patterns = [...translations]
    .map(([english, translation]) => ({ literals: english.split(/\{\d+\}/), translation }))
    .filter(({ literals }) => literals.length > 1)
    .map((pattern) => ({ ...pattern, weight: pattern.literals.join("").length }))
    .sort((a, b) => b.weight - a.weight);

  function translate(english: string, depth: number): string {
    const exact = translations.get(english);
    if (exact !== undefined) return exact;
    if (depth > MAX_DEPTH) return english;
    for (const { literals, translation } of patterns) {
      const values = valuesBetween(literals, english);
      if (!values) continue;
      // A single word is a name, such as a tool's, even when the catalogue happens to know it.
      const nested = values.map((value) => (value.includes(" ") ? translate(value, depth + 1) : value));
      return substitute(translation, nested);
    }
    return english;
  }

  return {
    fill(pattern, values) {
      const translation = translations.get(pattern);
      return translation && substitute(translation, values);
    },
    translate: (english) => translate(english, 0),
  };
}

function substitute(translation: string, values: readonly (string | number)[]): string {
  return translation.replace(PLACEHOLDER, (_, index: string) => String(values[Number(index)]));
}

/** One pass with `indexOf`: a regular expression could backtrack on a hostile value. */
function valuesBetween(literals: string[], text: string): string[] | undefined {
  const first = literals[0] ?? "";
  const last = literals.at(-1) ?? "";
  if (!text.startsWith(first) || !text.endsWith(last)) return undefined;
  const values: string[] = [];
  let from = first.length;
  for (const literal of literals.slice(1, -1)) {
    const at = text.indexOf(literal, from);
    if (at < 0) return undefined;
    values.push(text.slice(from, at));
    from = at + literal.length;
  }
  const end = text.length - last.length;
  return from > end ? undefined : [...values, text.slice(from, end)];
}
