import { say } from "../../../agent/say.ts";
import { nearestName } from "../../../protocols/mistakes.ts";
import { type Mention, mentionsIn, NAME } from "../mentions.ts";
import { type AuditRule, type Fault, pointAt, short } from "../rule.ts";
import type { Subject, Text } from "../subject.ts";
import { wordsOf } from "../words.ts";

const MOST_PER_TOOL = 5;
/** Among more names than this, the search for the nearest would cost more than the audit. */
const MOST_COMPARED = 200;

export const unknownMention: AuditRule = (all) => {
  const tools = new Map(all.map((tool) => [tool.name, tool]));
  const toolNames = [...tools.keys()];
  const prefixes = new Set(toolNames.map((name) => wordsOf(name)[0]));
  // "search" may stand for "docs.search" or "docs/search".
  const lastParts = new Set(toolNames.map((name) => name.split(/[./:]|__/).at(-1)));
  const ownNames = new Map(all.map((tool) => [tool, namesIn(tool)]));
  const anyParameter = new Set(all.flatMap(({ parameters }) => parameters.map(({ name }) => name)));

  return (tool) => {
    const faults = new Map<string, Fault>();
    for (const text of tool.prose) {
      const mentions = [...mentionsIn(text, prefixes)];
      if (mentions.length === 0) continue;
      // A text that names another tool may speak of that tool's parameters.
      const others = [...new Set(text.text.match(NAME))].flatMap((name) => tools.get(name) ?? []);
      const owners = [tool, ...others.slice(0, MOST_PER_TOOL)];
      for (const mention of mentions) {
        const { name, kind } = mention;
        const exists =
          tools.has(name) ||
          owners.some((owner) => ownNames.get(owner)?.has(name.toLowerCase())) ||
          (kind === "tool" && (lastParts.has(name) || anyParameter.has(name)));
        if (exists || faults.has(name) || faults.size === MOST_PER_TOOL) continue;
        const candidates = kind === "tool" ? toolNames : tool.parameters.map((parameter) => parameter.name);
        faults.set(name, faultOf(mention, text, candidates));
      }
    }
    return [...faults.values()];
  };
};

/** Its parameters, and the values that its schema lists. */
function namesIn({ strings, parameters }: Subject): Set<string> {
  const values = strings.filter(({ path }) => /\.(?:enum|examples)\.\d+$|\.(?:const|default)$/.test(path));
  const names = [...parameters.map(({ name }) => name), ...values.map(({ text }) => text)];
  return new Set(names.map((name) => name.toLowerCase()));
}

function faultOf({ name, kind, start }: Mention, text: Text, candidates: string[]): Fault {
  const nearest =
    candidates.length <= MOST_COMPARED && nearestName(name, candidates, Math.floor(name.length / 3));
  return {
    severity: "warning",
    message:
      kind === "tool"
        ? say`The text mentions ${name}, but no tool is called that.`
        : say`The text mentions ${name}, but the tool has no such parameter.`,
    remedy: nearest
      ? say`Write ${short(nearest)} if that is meant, or take the mention out.`
      : say`Name one that exists, or take the mention out.`,
    at: pointAt(text, start, start + name.length),
  };
}
