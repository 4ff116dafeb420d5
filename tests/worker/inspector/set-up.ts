import "fake-indexeddb/auto";
import { IDBFactory } from "fake-indexeddb";
import { expect, onTestFinished, vi } from "vitest";
import conversationsFeature from "../../../src/worker/conversations/feature.ts";
import endpointsFeature from "../../../src/worker/endpoints/feature.ts";
import inspectorFeature from "../../../src/worker/inspector/feature.ts";
import runsFeature from "../../../src/worker/runs/feature.ts";
import type { Settings } from "../../../src/agent/settings.ts";
import { createHost } from "../../../src/worker/create-host.ts";
import type { Place } from "../../../src/worker/inspector/views.ts";
import type { Topics } from "../../../src/worker/topics.ts";
import { type EndpointOptions, type ScriptedReply, startEndpoint } from "../../support/scripted-endpoint.ts";

// The MCP feature needs a worker's globals, and these tests connect no server.
vi.mock("../../../src/worker/mcp/feature.ts", () => ({
  default: () => ({ listTools: () => Promise.resolve({ tools: [] }) }),
}));

export const KEY = "sk-never-to-be-recorded";
export const TIME_CALL = { toolCalls: [{ name: "get_current_time", input: { city: "Oslo" } }] };

/** A worker with one conversation on a scripted endpoint. */
export async function setUp(
  replies: ScriptedReply[],
  change: Partial<Settings> = {},
  options?: EndpointOptions,
) {
  globalThis.indexedDB = new IDBFactory();
  const endpoint = await startEndpoint(replies, options);
  onTestFinished(() => endpoint.close());
  const topics: Partial<Topics> = {};
  const { host, answer } = createHost((topic, value) => (topics[topic] = value));
  const conversations = host.feature(conversationsFeature).api;
  const runs = host.feature(runsFeature).api;
  const inspector = host.feature(inspectorFeature).api;
  const { id } = (await conversations.open()).conversation;
  const model = await host
    .feature(endpointsFeature)
    .api.adopt(
      { kind: "endpoint", baseUrl: endpoint.url, modelId: "scripted" },
      { apiKey: KEY, headers: {}, remember: false },
    );
  await conversations.changeSettings(id, { model, ...change });
  const conversation = await host.conversations.get(id);

  const idle = () => vi.waitFor(() => expect(topics.running).toEqual([]), { timeout: 20_000, interval: 5 });
  const start = (text: string) => runs.send(id, [{ type: "text", text }]);
  const replyAt = (index: number) =>
    conversation
      .branch()
      .filter(({ role }) => role === "assistant")
      .at(index)!;
  const turn = (index: number): Place => ({ conversationId: id, messageId: replyAt(index).id });
  const sent = () => endpoint.requests.at(-1)!.body;
  const chat = (text: string) => start(text).then(idle);
  return {
    host,
    endpoint,
    topics,
    answer,
    conversations,
    runs,
    inspector,
    conversation,
    id,
    idle,
    start,
    chat,
    replyAt,
    turn,
    sent,
  };
}
