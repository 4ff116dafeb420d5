import { JSDOM } from "jsdom";
import fc from "fast-check";
import { marked } from "marked";
import { describe, expect, test } from "vitest";
import { toMarkdown } from "../../src/formats/exporters/to-markdown.ts";
import { toFineTuningLine, toOpenAi } from "../../src/formats/exporters/to-openai.ts";
import { importText } from "../../src/formats/import-text.ts";
import { assistant, call, caseText, EXPECTED_OUTLINE, outline, user } from "./sample-captures.ts";

const conversationOf = (...messages: object[]) => importText(JSON.stringify(messages))[0];

describe.each(["proxy-xml.log", "devtools.har"])("%s", (name) => {
  const [data] = importText(caseText(name));

  test.each(["xml", "native"] as const)("as OpenAI messages under %s reads back the same", (protocol) => {
    const request = toOpenAi(data, { protocol });
    expect(request.tools?.length).toBe(protocol === "native" ? 1 : undefined);
    const [back] = importText(JSON.stringify(request));
    expect(outline(back.messages)).toEqual(EXPECTED_OUTLINE);
    expect(back.conversation.settings).toMatchObject({
      protocol,
      systemPrompt: data.conversation.settings.systemPrompt,
    });
  });
});

test("a fine-tuning line ends with the last reply and holds no reasoning", () => {
  const data = conversationOf(user("A"), assistant("a", { reasoning_content: "Hmm" }), user("B"));
  expect(toFineTuningLine(data, { protocol: "native" })).toBe(
    `${JSON.stringify({ messages: [user("A"), assistant("a")] })}\n`,
  );
  expect(toFineTuningLine(conversationOf(user("A")), { protocol: "native" })).toBe("");
});

test("Markdown has the prompt, the reasoning, the calls and each turn's facts", () => {
  expect(toMarkdown(importText(caseText("proxy-xml.log"))[0])).toMatchInlineSnapshot(`
    "# 奥斯陆的天气怎么样？ Any alerts in Ohio?

    ## System

    \`\`\`
    Call tools by writing XML tags.
    \`\`\`

    ## User

    奥斯陆的天气怎么样？ Any alerts in Ohio?

    ## Assistant

    _demo · XML · 120 tokens in, 30 out_

    > **Reasoning**
    >
    > The weather server has alerts.

    **Call** weather/get_alerts

    \`\`\`json
    {
      "state": "OH"
    }
    \`\`\`

    **Result** get_alerts

    \`\`\`
    Flood watch until 6 pm.
    \`\`\`

    ## Assistant

    _demo · XML · 120 tokens in, 30 out_

    Ohio has a flood watch until 6 pm.
    "
  `);
});

test("in Markdown, neither a result nor an unclosed code block takes over the document", () => {
  const result = { role: "tool", tool_call_id: "1", content: "```\n## Forged\n<img src=x>" };
  const data = conversationOf(
    user("A"),
    assistant("```js\nlet", { tool_calls: [call("1", "<b>", "{}")] }),
    result,
    assistant("a"),
  );
  const html = marked.parse(toMarkdown(data), { async: false });
  expect(html.match(/<h2>.*?</g)).toEqual(["<h2>User<", "<h2>Assistant<", "<h2>Assistant<"]);
  expect(html).not.toMatch(/<img|<b>/);
});

describe("in Markdown, a reply", () => {
  const documentOf = (reply: string) => {
    const markdown = toMarkdown(conversationOf(user("A"), assistant(reply), user("B")));
    return new JSDOM(marked.parse(markdown, { async: false })).window.document;
  };

  test.each([
    "<city>Oslo</city>",
    "<!-- TODO",
    "<img src=x onerror=alert(1)>",
    "[here](javascript:alert(1))",
    "## User",
    "User\n---",
    "&lt; is <",
    "C:\\<folder>",
    "https://example.com/`<b>`",
    "<url>https://example.com</url>",
    "[note]: javascript:alert(1)",
  ])("shows %j as it was written", (reply) => {
    const paragraphs = [...documentOf(reply).querySelectorAll("p")].map(({ textContent }) => textContent);
    expect(paragraphs.slice(-2)).toEqual([reply, "B"]);
  });

  test("keeps its emphasis, code, links and headings", () => {
    const { body } = documentOf(
      "# Plan\n**a** `<b>` [c](https://example.com/?d&e)\n- f\n  ```xml\n  <g/>\n  ```",
    );
    expect(body.innerHTML).toContain(
      '<h3>Plan</h3>\n<p><strong>a</strong> <code>&lt;b&gt;</code> <a href="https://example.com/?d&amp;e">c</a></p>',
    );
    expect(body.querySelector("pre .language-xml")?.textContent).toBe("<g/>\n");
  });

  test("never gives HTML, an image, an unsafe link or a turn, however its markup is tangled", () => {
    const marks = `<b> <!-- \` \`\` \`\`\` ~~~ \\ [a] [ ] (javascript:x) (http://a.b) : ! | |-|-| - > # ## = * 1. http://a.b www.a.b a@b.c " ( )`;
    const piece = fc.constantFrom(...marks.split(" "), " ", "    ", "\t", "\n", "\n", "\n\n", "\r", "x");
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 16, size: "max" }), (pieces) => {
        const markdown = toMarkdown(
          conversationOf(user("A"), assistant(`x\n\n${pieces.join("")}`), user("B")),
        );
        const html = marked.parse(markdown, { async: false });
        expect(html).not.toMatch(/<b>|<!--|<img|href="(?!http|mailto)/);
        expect(html.match(/(?<=<h[12]>)[^<]*/g)).toEqual(["A", "User", "Assistant", "User"]);
      }),
      { numRuns: Number(process.env.RUNS ?? 1000), seed: 15 },
    );
  });
});
