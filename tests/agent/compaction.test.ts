import { describe, expect, test } from "vitest";
import { estimateRequestTokens } from "../../src/agent/tokens.ts";
import { fromChatRequest } from "../../src/apis/chat-completions/chat-request.ts";
import { Agent, createTool } from "../../src/index.ts";
import { callIn, scriptedModel } from "../support/scripted-model.ts";
import { refusalOf } from "../support/strict-provider.ts";

const LIMIT = 4000;

describe.each(["native", "xml"])("under %s", (protocol) => {
  async function readPages(pages, { contextLimit, refuse = () => undefined }) {
    let page = 0;
    const tools = [
      createTool({ name: "read_page", execute: () => `Page ${++page}. ${"word ".repeat(400)}` }),
    ];
    const model = scriptedModel(
      (request) => refuse(request) ?? (page < pages ? callIn(protocol, "read_page") : "The end."),
      { contextLimit },
    );
    const result = await new Agent({ model, protocol, tools, maxIterations: 100 }).run("Read the book.");
    expect(result.status).toBe("completed");
    return {
      result,
      requests: model.requests,
      marks: result.messages.flatMap(({ turn }) => turn?.compaction ?? []),
    };
  }

  test("a long run stays within the limit, keeps its task and changes no message", async () => {
    const { result, requests, marks } = await readPages(60, { contextLimit: LIMIT });
    for (const request of requests) {
      expect(estimateRequestTokens(fromChatRequest(request))).toBeLessThan(LIMIT);
      expect(JSON.stringify(request)).toContain("Read the book.");
      expect(refusalOf({ model: "m", ...request })).toBeUndefined();
    }
    expect(marks[0].keepFromId).toBeUndefined();
    expect(marks.at(-1).keepFromId).toBeDefined();
    for (const mark of marks) expect(mark.tokensAfter).toBeLessThanOrEqual(LIMIT / 2);
    expect(result.messages[2].content[0].output).toHaveLength(2008);
    expect(result.messages[2].content[0].cappedAt).toBeUndefined();
  });

  test("between compactions each request extends the last", async () => {
    const { requests, marks } = await readPages(30, { contextLimit: LIMIT });
    const texts = requests.map(({ messages }) => JSON.stringify(messages).slice(0, -1));
    expect(texts.slice(1).filter((text, index) => !text.startsWith(texts[index]))).toHaveLength(marks.length);
    expect(marks.length).toBeLessThan(10);
  });

  test("an overflow error compacts and retries", async () => {
    const failure = { code: "context-overflow", message: "Too long.", remedy: "", contextLimit: LIMIT };
    const { marks } = await readPages(12, {
      refuse: (request) =>
        estimateRequestTokens(fromChatRequest(request)) > LIMIT ? { failure } : undefined,
    });
    expect(marks).toHaveLength(1);
  });
});
