import { Marked, type MarkedToken, type Token, type Tokens } from "marked";
import markedCjkFriendly from "marked-cjk-friendly";
import { mathSyntax, type MathToken } from "./math-syntax.ts";
import type { Block } from "./next-block.ts";

/** What needs a component to draw it. */
export type Widget =
  | { widget: "code"; text: string; language: string }
  | { widget: "math"; tex: string; display: boolean }
  | { widget: "image"; url: string; alt: string };

export interface Branch {
  tag: string;
  attributes?: Record<string, string>;
  children: Tree[];
}

/** Tags and attribute names come from this file alone. Whatever the author wrote is a string. */
export type Tree = string | Branch | Widget;

const marked = new Marked({ gfm: true, breaks: true, extensions: mathSyntax }, markedCjkFriendly(), {
  // With these two off, `List<Reading>` and `<script>` are text like any other.
  tokenizer: { html: () => undefined, tag: () => undefined },
});

/** Matching delimiters takes marked quadratic time. No real block has this many. */
const MAX_DELIMITERS = 1000;

export function toTrees(block: Block): Tree[] {
  if (block.kind === "code") return [{ widget: "code", text: block.text, language: block.language }];
  const asText = [element("p", [block.source], { class: "prewrap" })];
  if ((block.source.match(/[*_~[>$`]/g)?.length ?? 0) > MAX_DELIMITERS) return asText;
  try {
    return convertAll(marked.lexer(block.source));
  } catch {
    // Nesting deep enough to overflow the stack.
    return asText;
  }
}

function element(tag: string, children: Tree[], attributes?: Record<string, string>): Branch {
  return { tag, children, attributes };
}

function convertAll(tokens: Token[]): Tree[] {
  return tokens.flatMap((token) => convert(token as MarkedToken | MathToken));
}

function convert(token: MarkedToken | MathToken): Tree | Tree[] {
  switch (token.type) {
    case "space":
      return [];
    case "text":
      return token.tokens ? convertAll(token.tokens) : decodeEntities(token.raw);
    case "escape":
      return token.text;
    case "paragraph":
      return element("p", convertAll(token.tokens));
    case "heading":
      // Models skip levels freely; in the page's outline every heading is a section of the conversation.
      return element(`h${token.depth}`, convertAll(token.tokens), { "aria-level": "2" });
    case "blockquote":
    case "strong":
    case "em":
      return element(token.type, convertAll(token.tokens));
    case "del":
      // A single tilde is a range or "about" far more often than a deletion.
      return token.raw.startsWith("~~")
        ? element("del", convertAll(token.tokens))
        : ["~", ...convertAll(token.tokens), "~"];
    case "br":
    case "hr":
      return element(token.type, []);
    case "codespan":
      return element("code", [token.text]);
    case "code":
      return { widget: "code", text: token.text, language: token.lang?.split(/\s/, 1)[0] ?? "" };
    case "math":
      return { widget: "math", tex: token.tex, display: token.display };
    case "list":
      return token.ordered
        ? element("ol", convertAll(token.items), { start: String(token.start) })
        : element("ul", convertAll(token.items));
    case "list_item":
      return element("li", convertAll(token.tokens), token.task ? { class: "task" } : undefined);
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "table":
      return table(token);
    case "link":
      return link(token.href, convertAll(token.tokens)) ?? token.raw;
    case "image":
      return /^(https?:\/\/|data:image\/)/i.test(token.href)
        ? { widget: "image", url: token.href, alt: token.text }
        : token.raw;
    case "def":
      return element("p", [`[${token.tag}]: `, link(token.href, [token.href]) ?? token.href]);
    case "html":
      return token.raw;
  }
}

function link(href: string, children: Tree[]): Branch | undefined {
  if (!/^(https?:\/\/|mailto:)/i.test(href)) return undefined;
  return element("a", children, { href, title: href, target: "_blank", rel: "noopener noreferrer" });
}

function table(token: Tokens.Table): Branch {
  const row = (cells: Tokens.TableCell[]) =>
    element(
      "tr",
      cells.map((cell) =>
        element(
          cell.header && cell.text ? "th" : "td",
          convertAll(cell.tokens),
          cell.align ? { class: cell.align } : undefined,
        ),
      ),
    );
  const rows = [element("thead", [row(token.header)]), element("tbody", token.rows.map(row))];
  return element("div", [element("table", rows)], { class: "markdown-table", tabindex: "0" });
}

const ENTITIES: Record<string, string> = {
  amp: "&",
  lt: "<",
  gt: ">",
  quot: '"',
  "#39": "'",
  nbsp: "\u00a0",
};

function decodeEntities(text: string): string {
  return text.replace(/&(amp|lt|gt|quot|#39|nbsp);/g, (entity, name: string) => ENTITIES[name] ?? entity);
}
