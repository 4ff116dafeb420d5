import "fake-indexeddb/auto";
import { IDBFactory } from "fake-indexeddb";
import { expect, test, vi } from "vitest";
import conversationsFeature from "../../../src/worker/conversations/feature.ts";
import toolsFeature from "../../../src/worker/tools/feature.ts";
import type { UserTool } from "../../../src/agent/settings.ts";
import type { ToolDraft } from "../../../src/tools/user/read-draft.ts";
import { createHost } from "../../../src/worker/create-host.ts";

// Node has no Web Workers, so the same jobs run on this thread. The browser tests cover the threads.
vi.mock("../../../src/worker/tools/isolated-jobs.ts", async () => {
  const { runInSandbox } = await import("../../support/quickjs.ts");
  const { searchLines } = await import("../../../src/tools/workspace/search-lines.ts");
  return { runScript: (job: never) => runInSandbox(job), searchLines };
});

vi.mock("../../../src/worker/mcp/feature.ts", () => ({
  default: () => ({ listTools: () => Promise.resolve({ tools: [] }) }),
}));

async function setUp() {
  globalThis.indexedDB = new IDBFactory();
  const { host } = createHost(() => {});
  const conversations = host.feature(conversationsFeature).api;
  const tools = host.feature(toolsFeature).api;
  const { id } = (await conversations.open()).conversation;
  const entry = async (key: string) => (await tools.list(id, "browser")).find((tool) => tool.key === key);
  const call = (key: string, input: unknown) => tools.callByHand(id, key, input, "hand-1");
  return { conversations, tools, id, entry, call };
}

const script = (source: string, name = "mine"): ToolDraft => ({
  name,
  description: "",
  schemaText: "",
  body: { kind: "script", source },
});
const imported = (source: string): UserTool => ({
  name: "mine",
  description: "",
  inputSchema: {},
  body: { kind: "script", source },
});

test("only time, weather and questions start switched on, and whatever acts asks", async () => {
  const { tools, id } = await setUp();
  const entries = await tools.list(id, "browser");
  expect(entries.filter((tool) => tool.onByDefault).map(({ key }) => key)).toEqual([
    "get_current_time",
    "get_weather",
    "ask_followup_question",
  ]);
  expect(entries.filter((tool) => tool.asks !== "no").map(({ key }) => key)).toEqual([
    "write_to_file",
    "replace_in_file",
    "run_javascript",
    "fetch_url",
  ]);
});

test("a tool's cost follows its wording and the protocol", async () => {
  const { conversations, id, entry } = await setUp();
  const native = await entry("get_weather");
  await conversations.changeSettings(id, { protocol: "xml" });
  const xml = await entry("get_weather");
  await conversations.changeSettings(id, { tools: { get_weather: { description: "word ".repeat(100) } } });
  const reworded = await entry("get_weather");
  expect(xml?.tokens).not.toBe(native?.tokens);
  expect(reworded?.tokens).toBeGreaterThan(Number(xml?.tokens) + 80);
  expect(reworded?.description).toBe(native?.description);
});

test("the user's choice about approval holds for every tool but fetch_url", async () => {
  const { tools, id, entry } = await setUp();
  await Promise.all([
    tools.setAsks(id, "get_weather", true),
    tools.setAsks(id, "write_to_file", false),
    tools.setAsks(id, "fetch_url", false),
  ]);
  expect((await entry("get_weather"))?.asks).toBe("yes");
  expect((await entry("write_to_file"))?.asks).toBe("no");
  expect((await entry("fetch_url"))?.asks).toBe("always");
});

test("a script that the user wrote runs unasked, and another of the same name does not", async () => {
  const { conversations, tools, id, entry, call } = await setUp();
  expect(await tools.saveDraft(id, script("return input.n * 2"))).toBeUndefined();
  expect((await entry("mine"))?.asks).toBe("no");
  expect(await call("mine", { n: 21 })).toMatchObject({ output: 42, isError: false });

  await conversations.changeSettings(id, { userTools: [imported("return 1")] });
  expect((await entry("mine"))?.asks).toBe("yes");
  await tools.saveDraft(id, script("return 2"), "mine");
  expect((await entry("mine"))?.asks).toBe("yes");
});

test("a draft with a problem is not saved", async () => {
  const { tools, id, entry } = await setUp();
  expect((await tools.saveDraft(id, script("1;\nreturn (")))?.script).toMatch(/^Line 2: SyntaxError/);
  expect(await entry("mine")).toBeUndefined();
});

test("a user's tool replaces the built-in one of its name until it is deleted", async () => {
  const { tools, id, entry, call } = await setUp();
  await tools.saveDraft(id, { ...script("", "get_weather"), body: { kind: "canned", result: "Sunny" } });
  expect((await call("get_weather", {}))?.output).toBe("Sunny");
  await tools.deleteTool(id, "get_weather");
  expect((await entry("get_weather"))?.source).toBe("built-in");
});

test("pasting a tool again renews its definition and keeps its script, in new conversations too", async () => {
  const { conversations, tools, id } = await setUp();
  await tools.saveDraft(id, script("return 1"));
  await tools.addTools(id, (await tools.readToolList('[{"name": "mine", "description": "New"}]')).tools);
  const { userTools } = (await conversations.open()).conversation.settings;
  expect(userTools).toMatchObject([{ description: "New", body: { source: "return 1" } }]);
});

test("a call by hand is checked against the schema, and can be cancelled", async () => {
  const { tools, call } = await setUp();
  expect(await call("get_current_time", {})).toEqual({
    isError: true,
    output: expect.stringContaining('"city" is missing'),
  });
  await expect(call("gone", {})).rejects.toMatchObject({ code: "tool-not-found" });
  const waiting = call("ask_followup_question", { question: "Why?" });
  tools.cancelCall("hand-1");
  expect(await waiting).toBeUndefined();
});

test("the file tools and the user share one workspace per conversation", async () => {
  const { conversations, tools, id, call } = await setUp();
  await tools.writeFile(id, "a.md", new Blob(["old\n"]));
  await expect(tools.writeFile(id, "./a.md", "")).rejects.toMatchObject({ code: "file-exists" });
  await call("replace_in_file", { path: "a.md", diff: "<<<<<<< SEARCH\nold\n=======\nnew\n>>>>>>> REPLACE" });
  await call("write_to_file", { path: "__proto__", content: "new too" });
  expect((await call("search_files", { regex: "new" }))?.output).toBe("__proto__:1: new too\na.md:1: new");
  await tools.deleteFile(id, "__proto__");
  expect(await tools.listFiles(id)).toEqual([{ path: "a.md", characters: 4 }]);
  expect(await tools.listFiles((await conversations.open()).conversation.id)).toEqual([]);
});
