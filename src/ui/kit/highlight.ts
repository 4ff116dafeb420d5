import type { LanguageFn } from "highlight.js";
import hljs from "highlight.js/lib/core";

/** Each grammar is fetched on first use. The first name is highlight.js's own. */
const GRAMMARS: [names: string, load: () => Promise<{ default: LanguageFn }>][] = [
  ["bash sh shell zsh console", () => import("highlight.js/lib/languages/bash")],
  ["cpp c c++ h hpp cuda", () => import("highlight.js/lib/languages/cpp")],
  ["csharp cs c#", () => import("highlight.js/lib/languages/csharp")],
  ["css", () => import("highlight.js/lib/languages/css")],
  ["diff patch", () => import("highlight.js/lib/languages/diff")],
  ["go golang", () => import("highlight.js/lib/languages/go")],
  ["ini toml", () => import("highlight.js/lib/languages/ini")],
  ["java", () => import("highlight.js/lib/languages/java")],
  ["json jsonc jsonl json5", () => import("highlight.js/lib/languages/json")],
  ["kotlin kt", () => import("highlight.js/lib/languages/kotlin")],
  ["markdown md", () => import("highlight.js/lib/languages/markdown")],
  ["php", () => import("highlight.js/lib/languages/php")],
  ["python py", () => import("highlight.js/lib/languages/python")],
  ["ruby rb", () => import("highlight.js/lib/languages/ruby")],
  ["rust rs", () => import("highlight.js/lib/languages/rust")],
  ["sql", () => import("highlight.js/lib/languages/sql")],
  ["swift", () => import("highlight.js/lib/languages/swift")],
  ["typescript ts tsx javascript js jsx mjs", () => import("highlight.js/lib/languages/typescript")],
  ["xml html svg", () => import("highlight.js/lib/languages/xml")],
  ["yaml yml", () => import("highlight.js/lib/languages/yaml")],
];

/** A function that gives coloured nodes for a text, or undefined for a language without a grammar. */
export async function loadHighlighter(language: string): Promise<((text: string) => Node) | undefined> {
  const row = GRAMMARS.find(([names]) => names.split(" ").includes(language.toLowerCase()));
  if (!row) return undefined;
  const [name = ""] = row[0].split(" ");
  const grammar = await row[1]();
  if (!hljs.getLanguage(name)) hljs.registerLanguage(name, grammar.default);
  return (text) => toNodes(hljs.highlight(text, { language: name, ignoreIllegals: true }).value);
}

const ESCAPES: Record<string, string> = {
  "&amp;": "&",
  "&lt;": "<",
  "&gt;": ">",
  "&quot;": '"',
  "&#x27;": "'",
};

/** highlight.js writes only spans and five escapes, so its output need not meet an HTML parser. */
function toNodes(markup: string): Node {
  const root = document.createDocumentFragment();
  let parent: ParentNode = root;
  for (const [, className, text] of markup.matchAll(/<span class="([^"]*)">|<\/span>|([^<]+)/g)) {
    if (text !== undefined) parent.append(text.replace(/&[#\w]+;/g, (escape) => ESCAPES[escape] ?? escape));
    else if (className === undefined) parent = parent.parentNode ?? root;
    else parent = parent.appendChild(Object.assign(document.createElement("span"), { className }));
  }
  return root;
}
