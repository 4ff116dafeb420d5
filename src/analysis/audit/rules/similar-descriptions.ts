import { say } from "../../../agent/say.ts";
import { toolKey } from "../../../agent/tool.ts";
import { type AuditRule, pointAt, short } from "../rule.ts";
import { namesTheOther, type Subject } from "../subject.ts";
import { meaningsOf } from "../words.ts";

/** The share of their words that two descriptions have in common, from which they are too alike. */
const ALIKE = 0.75;
/** A description is compared only with a few that share one of its rarest words, which keeps the cost linear. */
const RAREST_WORDS = 4;
const MOST_PER_WORD = 8;

interface Wording {
  tool: Subject;
  sequence: string;
  words: Set<string>;
  named: Set<string>;
}

export const similarDescriptions: AuditRule = (all) => {
  const wordings = all.map(wordingOf);
  const counts = new Map<string, number>();
  for (const { words } of wordings) for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
  const count = (word: string) => counts.get(word)!;

  const earlier = new Map<string, Wording[]>();
  const twins = new Map<Subject, Subject>();
  for (const wording of wordings) {
    if (wording.words.size === 0) continue;
    const shared = [...wording.words].filter((word) => count(word) > 1);
    const rarest = shared.sort((a, b) => count(a) - count(b) || (a < b ? -1 : 1)).slice(0, RAREST_WORDS);
    const keys = [`=${wording.sequence}`, ...rarest];
    const rivals = new Set(keys.flatMap((key) => earlier.get(key) ?? []));
    const twin = [...rivals].find((rival) => areAlike(wording, rival));
    if (twin) twins.set(wording.tool, twin.tool);
    for (const key of keys) earlier.set(key, [...(earlier.get(key) ?? []), wording].slice(0, MOST_PER_WORD));
  }

  return (tool) => {
    const twin = twins.get(tool);
    return (
      twin && {
        severity: "warning",
        message: say`The description is nearly the same as that of ${short(toolKey(twin.definition))}, so a model cannot choose between them.`,
        remedy: say`Say in each what sets it apart, and when to use the other.`,
        at: pointAt(tool.description),
      }
    );
  };
};

function wordingOf(tool: Subject): Wording {
  const meanings = meaningsOf(tool.description.text);
  return {
    tool,
    sequence: meanings.join(" "),
    words: new Set(meanings),
    named: new Set(meaningsOf(tool.name)),
  };
}

function areAlike(a: Wording, b: Wording): boolean {
  const [fewer, more] = [a.words.size, b.words.size].sort((x, y) => x - y) as [number, number];
  if (fewer < more * ALIKE || toolKey(a.tool.definition) === toolKey(b.tool.definition)) return false;
  if (a.sequence === b.sequence) return true;
  const onlyA = [...a.words].filter((word) => !b.words.has(word));
  const onlyB = [...b.words].filter((word) => !a.words.has(word));
  const differing = [...onlyA, ...onlyB];
  // The same words in another order may say the opposite, as from JSON to CSV and back.
  if (differing.length === 0) return !/\b(?:to|from|into)\b|[转到]/.test(a.tool.description.text);
  const common = a.words.size - onlyA.length;
  // One word is enough to choose by if a name has it too. That cannot be seen where they differ in language.
  const tellsApart = (word: string) => a.named.has(word) || b.named.has(word) || /[^a-z]/.test(word);
  return (
    common >= ALIKE * (common + differing.length) &&
    !differing.some(tellsApart) &&
    !namesTheOther(a.tool, b.tool)
  );
}
