/**
 * Translations, in which `{0}`, `{1}`… stand for values. Each is under the `keyOf` its English, or under
 * the English itself if that has values and finished sentences are to be recognised by it.
 */
export type Entries = Record<string, string>;

export interface Catalogue {
  add(entries: Entries): void;
  /** Whether it knows this very sentence. */
  has(english: string): boolean;
  /** The translation of a known pattern, with its values put in. */
  fill(pattern: string, values: readonly (string | number)[]): string | undefined;
  /** Recognises a finished English sentence by its pattern. An unknown one comes back as it is. */
  translate(english: string): string;
}

const PLACEHOLDER = /( ?)\{(\d+)\}( ?)/g;
const CHINESE = /[\p{Script=Han}\u3000-\u303f\uff00-\uffef]/u;
/** Sentences nest (a failure quotes its cause), but never deeply. */
const MAX_DEPTH = 4;

export function patternOf(literals: readonly string[]): string {
  return literals.reduce((pattern, literal, index) => `${pattern}{${index - 1}}${literal}`);
}

/** A short name for a pattern: its FNV-1a hash. */
export function keyOf(pattern: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < pattern.length; at++) hash = Math.imul(hash ^ pattern.charCodeAt(at), 0x01000193);
  return (hash >>> 1).toString(36);
}

export function createCatalogue(): Catalogue {
  const translations = new Map<string, string>();
  const patterns: { literals: string[]; translation: string; weight: number }[] = [];
  const find = (pattern: string) => translations.get(keyOf(pattern));

  function add(entries: Entries): void {
    for (const [key, translation] of Object.entries(entries)) {
      const literals = key.split(/\{\d+\}/);
      translations.set(literals.length > 1 ? keyOf(key) : key, translation);
      if (literals.length > 1) patterns.push({ literals, translation, weight: literals.join("").length });
    }
    patterns.sort((a, b) => b.weight - a.weight);
  }

  function translate(english: string, depth: number): string {
    const exact = find(english);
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
    add,
    has: (english) => find(english) !== undefined,
    fill(pattern, values) {
      const translation = find(pattern);
      return translation && substitute(translation, values);
    },
    translate: (english) => translate(english, 0),
  };
}

/** A translation has spaces around a value, as a name or a number needs. Between Chinese characters they go. */
function substitute(translation: string, values: readonly (string | number)[]): string {
  const between = (left = "", space: string, right = "") =>
    CHINESE.test(left) && CHINESE.test(right) ? "" : space;
  return translation.replace(
    PLACEHOLDER,
    (whole, before: string, index: string, after: string, at: number) => {
      const value = String(values[Number(index)]);
      const [previous, next] = [translation[at - 1], translation[at + whole.length]];
      return between(previous, before, value[0]) + value + between(value.at(-1), after, next);
    },
  );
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
