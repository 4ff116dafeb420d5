const FILLERS = new Set(
  `a an the this that it its of for to in by with and or is are be can will you your please use used using
  tool function given specified provided 的 了 个 一 此 该 用 于 工 具`.split(/\s+/),
);

/** Verbs that a model cannot tell apart, by the first of their kind. */
const SYNONYMS = new Map(
  [
    ["get", "fetch", "retrieve", "return", "obtain"],
    ["search", "find", "lookup"],
    ["delete", "remove"],
    ["update", "modify"],
  ].flatMap((verbs) => verbs.map((verb) => [rootOf(verb), rootOf(verbs[0]!)])),
);

/** In lower case, with names taken apart. Chinese has no spaces, so each of its characters counts as a word. */
export function wordsOf(text: string): string[] {
  const spaced = text.replace(/(?<=[a-z\d])(?=[A-Z])/g, " ").replace(/\p{sc=Han}/gu, " $& ");
  return spaced.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

/** The same for "fetches", "fetching" and "get". */
export function meaningOf(word: string): string {
  const root = rootOf(word);
  return SYNONYMS.get(root) ?? root;
}

/** What a text says, in order, without the words that say nothing. */
export function meaningsOf(text: string): string[] {
  return wordsOf(text)
    .filter((word) => !FILLERS.has(word))
    .map(meaningOf);
}

function rootOf(word: string): string {
  return word
    .replace(/(?<=..)ies$/, "y")
    .replace(/(?<=..[^s])s$|(?<=...)ing$/, "")
    .replace(/(?<=...)e$/, "")
    .replace(/(?<=t)t$/, "");
}

const SENTENCE_END = /(?<!\be\.g|\bi\.e|\betc|\bex)[.!?](?=\s|$)|[。！？\n]/i;
const REACH = 200;

/** The rest of a match's sentence on either side. It is bounded, so that many matches in a long text stay cheap. */
export function around({ input, index, 0: matched }: RegExpExecArray): { before: string; after: string } {
  const end = index + matched.length;
  return {
    before: sentencesOf(input.slice(Math.max(0, index - REACH), index)).at(-1)!,
    after: sentencesOf(input.slice(end, end + REACH))[0]!,
  };
}

export function sentencesOf(text: string): string[] {
  return text.split(SENTENCE_END);
}

/** Words after which a text gives samples, and not the whole truth. */
export const EXAMPLE =
  /\be\.?g\b|\bex[.:]|such as|\blike\b|\bexamples?\b|for instance|例如|比如|示例|[，,（(：: ]如(?!果)|^如(?!果)/i;

/** A pattern for prose, in which a space stands for any run of white space. It ignores case. */
export function phrase(literals: TemplateStringsArray, ...parts: string[]): RegExp {
  return new RegExp(String.raw(literals, ...parts).replaceAll(" ", String.raw`\s{1,20}`), "gi");
}
