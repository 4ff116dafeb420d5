import { inspect } from "node:util";
import { estimateTokenCount } from "tokenx";
import { afterEach, describe, expect, test, vi } from "vitest";
import { shortHash } from "../../src/agent/id.ts";
import { deepCopy } from "../../src/agent/json.ts";
import { RequestMemo } from "../../src/agent/request-memo.ts";
import { whileUnchanged } from "../../src/agent/while-unchanged.ts";
import { Agent } from "../../src/index.ts";
import { resultBlock } from "../../src/protocols/dialects/writing.ts";
import { agentOn } from "../apis/fixtures.ts";
import { xmlCall } from "../support/scripted-model.ts";

vi.mock("tokenx", { spy: true });
vi.mock("../../src/agent/id.ts", { spy: true });
vi.mock("../../src/protocols/dialects/writing.ts", { spy: true });

afterEach(() => void vi.restoreAllMocks());

const look = {
  name: "look",
  inputSchema: { type: "object", properties: { at: { type: "string" } } },
  execute: ({ at }) => ({ found: [`Result ${at}`] }),
};

/** Each of its runs is a signed call and an answer. */
function lookingAgent(config) {
  const script = (_, index) => {
    const input = { at: `place ${index}` };
    const call =
      config.protocol === "xml" ? { text: xmlCall("look", input) } : { toolCalls: [{ name: "look", input }] };
    const signed = { reasoning: "Hm.", signature: `signed ${index}`, usage: { input: 100, output: 10 } };
    return { ...signed, ...(index % 2 ? { text: `Done ${index}` } : call) };
  };
  return agentOn(script, { tools: [look], contextLimit: 100_000, ...config });
}

describe.each(
  ["chat-completions", "responses", "messages"].flatMap((api) =>
    ["native", "xml"].map((protocol) => ({ api, protocol })),
  ),
)("through $api, $protocol", (config) => {
  test("a later run counts, hashes and writes an old result no more", async () => {
    const { agent } = await lookingAgent(config);
    const stringify = vi.spyOn(JSON, "stringify");
    const timesHandled = () => [
      ...[estimateTokenCount, shortHash, resultBlock].map(
        (work) =>
          vi.mocked(work).mock.calls.filter((given) => inspect(given).includes("Result place 0")).length,
      ),
      stringify.mock.calls.filter(([value]) => value?.found?.[0] === "Result place 0").length,
    ];
    await agent.run("One");
    await agent.run("Two");
    const before = timesHandled();
    expect(before[0]).toBeGreaterThan(0);
    expect((await agent.run("Three")).status).toBe("completed");
    expect(timesHandled()).toEqual(before);
  });

  test("what a hook changes in place is sent and counted as by an agent that remembers nothing", async () => {
    const beforeModel = ({ request: { messages } }) => {
      if (messages.length > 5) messages[2].content[0].output.found[0] = "A longer text that stands in for it";
    };
    const { agent, place, endpoint } = await lookingAgent({ ...config, hooks: { beforeModel } });
    await agent.run("One");
    const { messages } = await agent.run("Two");
    const fresh = await new Agent({
      ...place,
      ...config,
      tools: [look],
      initialMessages: messages.slice(0, -1),
    }).continue();
    const { requests } = endpoint;
    expect(requests[3].text).toContain("stands in");
    expect(requests[3].text).toBe(requests[4].text);
    expect(messages[7].turn.estimate.inputTokens).toBe(fresh.messages[7].turn.estimate.inputTokens);
  });
});

test("an image is never copied on its way in or out of an agent", async () => {
  const data = "iVB+".repeat(100);
  const [parse, clone] = [vi.spyOn(JSON, "parse"), vi.spyOn(globalThis, "structuredClone")];
  const stream = async () => ({ finishReason: "stop", calls: [] });
  const agent = new Agent({ model: { identity: { id: "m", source: "test" }, stream } });
  const content = [{ type: "image", mediaType: "image/png", data }];
  const { messages } = await agent.run({ role: "user", content });
  expect([messages[0].content, agent.snapshot().messages[0].content]).toEqual([content, content]);
  expect(JSON.stringify([parse.mock.calls, clone.mock.calls])).not.toContain(data);
});

test("a deep copy shares no object, and keeps what JSON would not", () => {
  const value = { list: [{ at: new Date(5) }], none: null, ...JSON.parse('{"__proto__":{"a":1}}') };
  const copy = deepCopy(value);
  expect(copy).toStrictEqual(value);
  expect(Object.keys(copy)).toEqual(["list", "none", "__proto__"]);
  expect(copy.list[0].at).not.toBe(value.list[0].at);
});

test("a text is forgotten after a request that lacks it", () => {
  const compute = vi.fn((text) => text.length);
  const memo = new RequestMemo(compute);
  for (const texts of [["a", "bb", "a"], ["bb"], ["a", "bb"]]) texts.forEach(memo.next());
  expect(compute.mock.calls.flat()).toEqual(["a", "bb", "a"]);
});

test.each([
  ["a value", { a: [1] }, { a: [2] }],
  ["a key", { a: 1 }, { b: 1 }],
  ["the order of keys", { a: 1, b: 1 }, { b: 1, a: 1 }],
  ["a last item", [1], [1, undefined]],
  ["the nesting", [[1], 2], [[1, 2]]],
  ["a list for an object", { a: 1 }, ["a", 1]],
  ["a date", [new Date(1)], [new Date(2)]],
])("a result is made anew after a change of %s", (_, before, after) => {
  const [kept, owner] = [whileUnchanged(), {}];
  expect([kept(owner, before, () => "old"), kept(owner, after, () => "new")]).toEqual(["old", "new"]);
});
