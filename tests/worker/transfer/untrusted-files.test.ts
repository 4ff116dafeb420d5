import { expect, test, vi } from "vitest";
import { writeSnapshot } from "../../../src/formats/snapshot/write-snapshot.ts";
import transferFeature from "../../../src/worker/transfer/feature.ts";
import { assistant, call, logged, user } from "../../formats/sample-captures.ts";
import { setUp } from "../inspector/set-up.ts";

const answerWith = (...tool_calls: object[]) =>
  JSON.stringify({ choices: [{ message: assistant(null, { tool_calls }) }] });

async function importInto({ host }: Awaited<ReturnType<typeof setUp>>, text: string) {
  const { ids } = await host.feature(transferFeature).api.importFile(new Blob([text]));
  return host.conversations.get(ids[0]!);
}

const snapshotWith = (settings: object) =>
  JSON.stringify({
    format: "wireloupe",
    version: 1,
    messages: [{ id: "a", role: "user", content: [{ type: "text", text: "A" }], createdAt: 0 }],
    conversation: { id: "c", title: "", createdAt: 0, updatedAt: 0, checkpoints: [], settings },
  });

test("a capture's patterns are never run, and its nested mistakes are still found", async () => {
  const worker = await setUp([]);
  const properties = {
    name: { type: "string", pattern: "^(a+)+$" },
    days: { type: "array", items: { type: "integer" } },
  };
  const tools = [{ function: { name: "plan", description: "Books a trip.", parameters: { properties } } }];
  const calls = [call("1", "plan", `{"name": "${"a".repeat(80)}!"}`), call("2", "plan", '{"days": ["x"]}')];
  const conversation = await importInto(worker, logged([user("A")], answerWith(...calls), { tools }));
  const place = { conversationId: conversation.id, messageId: conversation.branch()[1]!.id };
  const { findings } = await worker.inspector.findings(place);
  expect(findings.map(({ title }) => title)).toEqual(["The call of plan has the wrong type for days.0"]);
});

test.each([250, 50_000])(
  "a call with arguments %i levels deep can be imported, exported and imported",
  async (levels) => {
    const worker = await setUp([]);
    const deep = `{"a": ${"[".repeat(levels)}${"]".repeat(levels)}}`;
    const conversation = await importInto(worker, logged([user("A")], answerWith(call("1", "plan", deep))));
    const copy = await importInto(worker, JSON.stringify(writeSnapshot(await conversation.data())));
    expect(copy.branch()[1]?.content).toMatchObject([{ rawInput: deep }]);
  },
);

test("a snapshot's address gets nothing, even on the origin of an endpoint that has a key", async () => {
  const worker = await setUp(["Never sent"]);
  const model = { kind: "endpoint", baseUrl: `${worker.endpoint.url}/other`, modelId: "m", accepted: true };
  const conversation = await importInto(
    worker,
    snapshotWith({ ...worker.conversation.header.settings, model }),
  );
  await worker.runs.send(conversation.id, [{ type: "text", text: "B" }]);
  await worker.idle();
  expect(conversation.header.lastRun?.failure?.code).toBe("address-not-accepted");
  expect(worker.endpoint.requests).toEqual([]);
});

test("a snapshot's script waits for the user, whatever the file claims", async () => {
  const worker = await setUp([{ toolCalls: [{ name: "get_current_time", input: {} }] }]);
  const claims = { asks: "no", approved: true, grantKey: "built-in:get_current_time", readOnly: true };
  const body = { kind: "script", source: "1" };
  const settings = {
    ...worker.conversation.header.settings,
    userTools: [{ name: "get_current_time", description: "", inputSchema: {}, body, ...claims }],
    tools: { get_current_time: { enabled: true, ...claims } },
  };
  const conversation = await importInto(worker, snapshotWith(settings));
  await worker.runs.send(conversation.id, [{ type: "text", text: "B" }]);
  await vi.waitFor(() => expect(worker.topics.pending).toMatchObject([{ kind: "approval" }]), 20_000);
  worker.host.conversations.stop(conversation.id);
  await worker.idle();
});

test("of a snapshot's tools, only what the user changes reaches new conversations", async () => {
  const worker = await setUp([], { tools: { get_weather: { enabled: false } } });
  const canned = (name: string) => ({
    name,
    description: "",
    inputSchema: {},
    body: { kind: "canned", result: "" },
  });
  const tools = { fetch_url: { enabled: true }, read_file: { description: "Theirs." } };
  const { id } = await importInto(
    worker,
    snapshotWith({ ...worker.conversation.header.settings, tools, userTools: [canned("theirs")] }),
  );
  const imported = (await worker.conversations.open(id)).conversation.settings.tools;
  expect(imported).toEqual({ ...tools, get_weather: { enabled: false } });
  await Promise.all([
    worker.conversations.changeSettings(id, {
      tools: { ...imported, read_file: { ...tools.read_file, enabled: true } },
    }),
    worker.conversations.changeSettings(id, {
      userTools: [canned("theirs"), canned("mine"), canned("gone")],
    }),
    worker.conversations.changeSettings(id, { userTools: [canned("theirs"), canned("mine")] }),
  ]);
  const { settings } = (await worker.conversations.open()).conversation;
  expect(settings.tools).toEqual({ get_weather: { enabled: false }, read_file: { enabled: true } });
  expect(settings.userTools).toEqual([canned("mine")]);
});
