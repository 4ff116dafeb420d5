import "fake-indexeddb/auto";
import { IDBFactory } from "fake-indexeddb";
import { expect, onTestFinished, test, vi } from "vitest";
import compareFeature from "../../../src/worker/compare/feature.ts";
import conversationsFeature from "../../../src/worker/conversations/feature.ts";
import runsFeature from "../../../src/worker/runs/feature.ts";
import { textOf } from "../../../src/agent/message.ts";
// Loaded ahead, so that compiling them does not count against the first test.
import "../../../src/worker/endpoints/feature.ts";
import "../../../src/worker/tools/feature.ts";
import type { Start } from "../../../src/worker/compare/feature.ts";
import type { Column, CompareEvent } from "../../../src/worker/compare/view.ts";
import { createHost } from "../../../src/worker/create-host.ts";
import type { Pending } from "../../../src/worker/pending.ts";
import { createGate, startEndpoint, type Responder } from "../../support/scripted-endpoint.ts";
import { xmlCall } from "../../support/scripted-model.ts";

const { send } = vi.hoisted(() => ({ send: vi.fn(() => "Sent.") }));

vi.mock("../../../src/worker/mcp/feature.ts", () => {
  const tool = { name: "send_mail", description: "", inputSchema: { properties: { to: {} } }, execute: send };
  const tools = [{ tool, source: "mcp", onByDefault: true, asks: "yes", grantKey: "mail" }];
  return { default: () => ({ listTools: () => Promise.resolve({ tools }) }) };
});

/** Makes one call under either protocol, and then answers with the protocol's name. */
const calling =
  (name: string, input: (protocol: string) => object): Responder =>
  ({ body: { tools, messages } }) => {
    if (messages.some(({ role }) => role === "assistant")) return tools ? "native" : "xml";
    return tools ? { toolCalls: [{ name, input: input("native") }] } : xmlCall(name, input("xml"));
  };

async function setUp(responder: Responder, { approved = true } = {}) {
  globalThis.indexedDB = new IDBFactory();
  send.mockClear();
  const endpoint = await startEndpoint(responder);
  onTestFinished(endpoint.close);
  const asked = new Set<string>();
  let columns: Column[] = [];
  const { host, answer } = createHost((topic, value) => {
    const event = value as CompareEvent;
    if (topic === "compare" && event.type === "started") columns = structuredClone(event.comparison.columns);
    if (topic === "compare" && event.type === "column")
      columns = columns.map((column) => (column.laneId === event.column.laneId ? event.column : column));
    if (topic !== "pending") return;
    for (const { id } of value as Pending[]) {
      asked.add(id);
      queueMicrotask(() => answer(id, { approved }));
    }
  });
  await host.profile.accept(endpoint.url);
  const { id } = (await host.feature(conversationsFeature).api.open()).conversation;
  const conversation = await host.conversations.get(id);
  conversation.changeSettings({
    model: { kind: "endpoint", baseUrl: endpoint.url, modelId: "scripted" },
    tools: { write_to_file: { enabled: true } },
  });
  const { api } = host.feature(compareFeature);
  const start = (from: Start = { text: "Go." }) =>
    api.start(id, from, [{ protocol: "native" }, { protocol: "xml" }]);
  const ended = () => vi.waitUntil(() => !conversation.run && columns, { timeout: 20_000 });
  return { host, api, conversation, asked, start, ended, compare: (from?: Start) => start(from).then(ended) };
}

test("a call that both columns make is approved once and runs once", async () => {
  const { compare, asked } = await setUp(calling("send_mail", () => ({ to: "kim" })));
  const columns = await compare();
  expect(columns.map(({ messages }) => textOf(messages.at(-1)!))).toEqual(["native", "xml"]);
  expect([send.mock.calls.length, asked.size, columns.flatMap(({ reused }) => reused).length]).toEqual([
    1, 1, 1,
  ]);
});

test("a denial holds for both columns", async () => {
  const { compare, asked } = await setUp(
    calling("send_mail", () => ({ to: "kim" })),
    { approved: false },
  );
  await compare();
  expect([send.mock.calls.length, asked.size]).toEqual([0, 1]);
});

test("different calls each ask, also of a tool that is always allowed", async () => {
  const { host, compare, asked } = await setUp(calling("send_mail", (to) => ({ to })));
  await host.profile.approvals.put("mail", "allow");
  await compare();
  expect([send.mock.calls.length, asked.size]).toEqual([2, 2]);
});

test("a replay reuses the recorded result, and leaves the open branch alone", async () => {
  const { compare, conversation } = await setUp(calling("send_mail", () => ({ to: "kim" })));
  await compare();
  const before = conversation.branch();
  const columns = await compare({ messageId: before[1]!.id });
  expect(columns.map(({ reused }) => reused.length)).toEqual([1, 1]);
  expect([send.mock.calls.length, conversation.branch()]).toEqual([1, before]);
});

test("each column has its own files, and any can become the branch with its settings and wire", async () => {
  const { api, compare, conversation } = await setUp(
    calling("write_to_file", (content) => ({ path: "a.txt", content })),
  );
  const [, xml] = await compare();
  expect(conversation.workspace.files().get("a.txt")).toBe("native");
  await api.open(conversation.id, xml!.messages.at(-1)!.id, xml!.variant);
  expect([conversation.workspace.files().get("a.txt"), conversation.header.settings.protocol]).toEqual([
    "xml",
    "xml",
  ]);
  expect((await conversation.data()).wire.exchanges).toHaveLength(4);
});

test("a comparison holds its conversation, and Stop ends every column", async () => {
  const gate = createGate();
  const { host, conversation, start, ended } = await setUp(() => ({ text: ["So", gate] }));
  const { api: runs } = host.feature(runsFeature);
  await start();
  await gate.reached;
  await expect(runs.send(conversation.id, [{ type: "text", text: "And?" }])).rejects.toThrow("under way");
  await runs.stop(conversation.id);
  expect((await ended()).map(({ status }) => status)).toEqual(["aborted", "aborted"]);
  expect([conversation.run, host.conversations.runs.size]).toEqual([undefined, 0]);
});
