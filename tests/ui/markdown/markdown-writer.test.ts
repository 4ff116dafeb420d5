// @vitest-environment jsdom
import fc from "fast-check";
import { expect, test } from "vitest";
import { createMarkdownWriter } from "../../../src/ui/markdown/markdown-writer.ts";
import { nextBlock, type Position } from "../../../src/ui/markdown/next-block.ts";
import type { Mount } from "../../../src/ui/markdown/patch.ts";

/** Shows a widget as its data. */
const mount: Mount = (first) => {
  const node = document.createElement("output");
  const update = (widget: object) => void (node.textContent = JSON.stringify(widget));
  update(first);
  return { node, update, dispose() {} };
};

function createPage(whenSeen = (_: Element, listener: () => void) => (listener(), () => {})) {
  const root = document.createElement("div");
  const writer = createMarkdownWriter(root, mount, whenSeen);
  return (text: string) => {
    writer.setText(text);
    while (writer.step());
    writer.reveal();
    return root;
  };
}

const draw = (text: string) => createPage()(text);
const htmlOf = (root: Element) => [...root.children].map((sheet) => sheet.innerHTML).join("");

test.each([
  "List<Reading> and Map<K, V>",
  "<script>alert(1)</script>",
  "<!-- hidden -->",
  '<img src="x" onerror="alert(1)">',
  "[a](javascript:alert(1))",
  "[a](data:text/html,x)",
  "![a](file:///picture.png)",
  "snake_case_name and arr[0]",
  "from $5 to $6, 3~5 or 7~9 days",
])("%s stays the text that it is", (text) => {
  const root = draw(text);
  expect(root.textContent).toBe(text);
  expect([...root.querySelectorAll("div *")].map(({ localName }) => localName)).toEqual(["div", "p"]);
});

test.each([
  ["**注意：**这是中文", "<p><strong>注意：</strong>这是中文</p>"],
  ["3. c\n4. d", '<ol start="3"><li>c</li><li>d</li></ol>'],
  ["```py\na\n\nb\n```", '<output>{"widget":"code","text":"a\\n\\nb","language":"py"}</output>'],
  ["\\(x^2\\)", '<p><output>{"widget":"math","tex":"x^2","display":false}</output></p>'],
  ["$$\nx^2\n$$", '<output>{"widget":"math","tex":"\\nx^2\\n","display":true}</output>'],
])("%j is drawn", (text, html) => {
  expect(htmlOf(draw(text))).toBe(html);
});

const PIECES = [
  "# Title",
  "Some *prose*.",
  "- a\n- b",
  "1. one\n   ```js\n   x\n   ```",
  "```\ncode\n\nmore\n```",
  "| a | b |\n| - | - |\n| 1 | 2 |",
  "> quoted",
  "---",
  "$$\nx\n$$",
  "  indented",
  "**open",
  "\n",
  "\n\n",
  "\r\n\r\n",
];

test("a text that streams in any pieces ends up drawn as if it had come whole", () => {
  const texts = fc.array(fc.constantFrom(...PIECES), { maxLength: 12 }).map((pieces) => pieces.join("\n"));
  fc.assert(
    fc.property(texts, fc.integer({ min: 1, max: 9 }), (text, step) => {
      const show = createPage();
      for (let end = step; end < text.length; end += step) show(text.slice(0, end));
      expect(htmlOf(show(text))).toBe(htmlOf(draw(text)));
    }),
    { seed: 7, numRuns: 200 },
  );
});

test("a finished block keeps its nodes, and a text that is replaced starts afresh", () => {
  const show = createPage();
  const first = show("First.\n\nThe second paragraph").querySelector("p");
  expect(show("First.\n\nThe second paragraph grows").querySelector("p")).toBe(first);
  expect(show("Other").textContent).toBe("Other");
});

test.each([
  ["paragraph", "word ".repeat(20_000)],
  ["unbroken line", "字".repeat(100_000)],
  ["list", "- item\n".repeat(15_000)],
  ["table", `| a | b |\n| - | - |\n${"| 1 | 2 |\n".repeat(10_000)}`],
])("one huge %s is parsed in blocks of bounded size", (_, text) => {
  const lengths: number[] = [];
  for (let at: Position | undefined = { offset: 0 }; at;) {
    const block = nextBlock(text, at);
    if (block?.kind === "prose") lengths.push(block.source.length);
    at = block?.next;
  }
  expect(Math.max(...lengths)).toBeLessThan(6100);
  expect(lengths.reduce((sum, length) => sum + length)).toBeGreaterThanOrEqual(text.length);
});

test("in text that comes in bulk, code is bare text until its sheet is seen", () => {
  const sightings: (() => void)[] = [];
  const show = createPage((_, listener) => (sightings.push(listener), () => {}));
  const text = `${"Some prose.\n\n".repeat(300)}\`\`\`js\nfirst`;
  show(text);
  const root = show(`${text} second`);
  expect(root.querySelector("pre")?.textContent).toBe("first second");
  for (const see of sightings) see();
  expect(show(`${text} second third`).querySelector("output")?.textContent).toContain("first second third");
  expect(root.querySelector("pre")).toBeNull();
});

test("a long table keeps every row", () => {
  expect(
    draw(`| a | b |\n| - | - |\n${"| 1 | 2 |\n".repeat(1000)}`).querySelectorAll("tbody tr"),
  ).toHaveLength(1000);
});

test("text made to exhaust the parser is shown plainly", () => {
  for (const text of ["*a ".repeat(1500), ">".repeat(3000), "[".repeat(3000)])
    expect(draw(text).textContent).toBe(text);
});
