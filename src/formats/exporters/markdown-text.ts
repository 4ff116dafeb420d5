// Ways to put text from people, models and tools into a Markdown document, so that it stays text in any viewer.

const FENCE = /^([ \t]*)(`{3,}(?=[^`]*$)|~{3,})(.*)$/s;
/** The marks of the quotes and lists that a line is in. */
const CONTAINERS = /^(?:[ \t>]|(?:[-+*]|\d{1,9}[.)])[ \t]){0,200}/;
const TURN_HEADING = /^[\s*_]*(?:User|Assistant|System)[\s*_#]*$/i;

/** What is looked for in a line of prose. The first that matches at a place wins. */
const INLINE = new RegExp(
  Object.entries({
    escaped: /\\[!-/:;=-@[-_{-~]/,
    code: /(?<!`)(?<ticks>`{1,9})(?!`).{1,2000}?(?<!`)\k<ticks>(?!`)/,
    webLink: /\]\((?:https?:\/\/|mailto:)[^\s<>()`\\[\]]{1,2000}\)|<https?:\/\/[^\s<>`|\\[\]]{1,2000}>/,
    bareAddress: /(?:(?:https?|ftp):\/\/|www\.)[^\s[\]]+/,
    otherLink: /\](?=[(:])|!(?=\[)/,
    markup: /\\?[<`]|~{3,}|&(?=#?\w{1,32};)/,
  })
    .map(([name, { source }]) => `(?<${name}>${source})`)
    .join("|"),
  "gi",
);

/** A viewer may take a backslash for part of an address before it, but never an entity for markup. */
const ENTITIES: Record<string, string> = { "<": "&lt;", "&": "&amp;" };
const entityOf = (character: string) => ENTITIES[character] ?? `&#${character.charCodeAt(0)};`;
const asEntities = (text: string) => Array.from(text, entityOf).join("");

export function fenced(text: string, language = ""): string {
  let longest = 2;
  for (const [run] of text.matchAll(/`{3,}/g)) longest = Math.max(longest, run.length);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}

/** One line in which nothing is markup. An underscore inside a word needs no escape. */
export function plain(text: string): string {
  return text
    .replace(/\s+/g, " ")
    .replace(/<|&(?=#?\w{1,32};)/g, entityOf)
    .replace(/[\\`*[\]]|\b_|_\b/g, "\\$&");
}

/**
 * A message keeps its emphasis, lists, tables, code and web links. HTML and other links show as they were
 * written, an image is a link, and no heading can pass for a turn's. Each code block is written anew, closed
 * and outside any list, so that no viewer can disagree on where it ends.
 */
export function safeMarkdown(text: string): string {
  const written: string[] = [];
  let block: { indent: number; fence: string; language: string; lines: string[] } | undefined;
  let previous = "";
  for (const line of text.split(/\r\n?|\n/)) {
    const [, indent = "", fence, info = ""] = FENCE.exec(line) ?? [];
    if (!block && fence) {
      block = {
        indent: indent.length,
        fence,
        language: /^[\w+#.-]*/.exec(info.trim())?.[0] ?? "",
        lines: [],
      };
    } else if (!block) written.push(proseLine(line, previous));
    else if (fence?.startsWith(block.fence) && !info.trim() && indent.length < block.indent + 4) {
      written.push(fenced(block.lines.join("\n"), block.language));
      block = undefined;
    } else block.lines.push(line.slice(Math.min(block.indent, line.length - line.trimStart().length)));
    previous = line;
  }
  if (block) written.push(fenced(block.lines.join("\n"), block.language));
  return written.join("\n");
}

function proseLine(line: string, previous: string): string {
  // Dashes or equals signs would make the line above them a heading.
  if (previous.trim() && /^[ \t>]*(?:-+|=+)[ \t]*$/.test(line)) return line.replace(/[-=]/, "\\$&");
  const [containers = ""] = CONTAINERS.exec(line) ?? [];
  const content = line.slice(containers.length);
  const safe = withHeadingLowered(escapeInline(content));
  // Four spaces would start a code block, which shows escapes as they are.
  return (
    (safe !== content && !containers.trim() ? containers.replaceAll("\t", " ").slice(0, 3) : containers) +
    safe
  );
}

function withHeadingLowered(content: string): string {
  const [marks] = /^#{1,6}(?=\s|$)/.exec(content) ?? [];
  if (!marks) return content;
  const title = content.slice(marks.length);
  return TURN_HEADING.test(title) ? `\\${content}` : "#".repeat(Math.min(6, marks.length + 2)) + title;
}

function escapeInline(content: string): string {
  /** A viewer may take everything from an address up to the next space for part of it. */
  let addressEnd = 0;
  const word = /\S*/y;
  return content.replace(INLINE, (match: string, ...rest: unknown[]) => {
    const [at, , groups] = rest.slice(-3) as [number, string, Record<string, string | undefined>];
    const { code, webLink, bareAddress, otherLink, markup } = groups;
    if (markup) return asEntities(match);
    if (otherLink) return `\\${match}`;
    if ((webLink ?? bareAddress) && at >= addressEnd) {
      word.lastIndex = at;
      addressEnd = at + (word.exec(content)?.[0].length ?? 0);
    }
    const runsOn = bareAddress ? /[<`\\]|!$/.test(match) : code && at < addressEnd;
    // In a table, a bar ends the cell even inside code, and lets out what follows it.
    const letsOut = code && match.includes("|") && /[<[\]]/.test(match);
    // With its colon or dot escaped, an address is none.
    return runsOn || letsOut ? match.replace(/[<`&[\]\\*_!:]|(?<=www)\./gi, entityOf) : match;
  });
}
