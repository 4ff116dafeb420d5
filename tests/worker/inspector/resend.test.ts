import { readFileSync } from "node:fs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import type { JsonObject } from "../../../src/agent/json.ts";
import { partsOf, textOf } from "../../../src/agent/message.ts";
import type { Settings } from "../../../src/agent/settings.ts";
import { API_NAMES, type ApiName, APIS, readRequest } from "../../../src/apis/index.ts";
import { messageText } from "../../../src/apis/sent-prompt.ts";
import { importText } from "../../../src/formats/import-text.ts";
import { writeSnapshot } from "../../../src/formats/snapshot/write-snapshot.ts";
import compareFeature from "../../../src/worker/compare/feature.ts";
import type { Resend } from "../../../src/worker/inspector/resend/views.ts";
import { CALL, FOREIGN_REQUESTS, harOf, spelt, TOOL_NAMES } from "../../support/foreign-requests.ts";
import {
  createGate,
  errorReply,
  type ScriptedReply,
  startEndpoint,
} from "../../support/scripted-endpoint.ts";
import { KEY, setUp, TIME_CALL } from "./set-up.ts";

/** A worker in which a file has been imported, and whose user has chosen the model that the file names. */
async function withImport(file: (baseUrl: string) => string, replies: ScriptedReply[]) {
  const rig = await setUp(replies);
  const { host, endpoint, inspector, conversations, idle } = rig;
  const [data] = importText(new TextEncoder().encode(file(endpoint.url)));
  const { id } = await host.conversations.add(data!);
  const model = { kind: "endpoint" as const, baseUrl: endpoint.url, modelId: "their-model" };
  await conversations.changeSettings(id, { model });
  const conversation = await host.conversations.get(id);
  const turns = conversation.branch().filter(({ role }) => role === "assistant");
  const ask = (turn: number | undefined, more: Partial<Resend> = {}): Resend => ({
    conversationId: id,
    messageId: turn === undefined ? undefined : turns[turn]?.id,
    settings: {},
    ...more,
  });
  /** Previews, sends, and checks that what arrived first is what was shown. */
  async function resend(turn: number | undefined, more?: Partial<Resend>) {
    const preview = await inspector.previewResend(ask(turn, more));
    const at = endpoint.requests.length;
    await inspector.resend(ask(turn, more), preview).then(idle);
    const request = endpoint.requests[at]!;
    expect(request.text).toBe(preview.text);
    expect(new URL(preview.endpoint!.url).pathname).toBe(request.path);
    return { preview, request, body: request.body as JsonObject };
  }
  const say = (text: string) => rig.runs.send(id, [{ type: "text", text }]).then(idle);
  return { ...rig, id, model, conversation, turns, ask, resend, say };
}

function capture(
  api: ApiName,
  first: JsonObject = FOREIGN_REQUESTS[api](false),
  second = FOREIGN_REQUESTS[api](true),
) {
  return (baseUrl: string) =>
    harOf(api, baseUrl, [
      [spelt(first), CALL],
      [spelt(second), { text: "It says hello." }],
    ]);
}

const parsed = (body: JsonObject) => JSON.parse(spelt(body)) as JsonObject;
const toolNames = (body: JsonObject) => readRequest(body).tools.map(({ name }) => name);
const texts = (body: JsonObject) => readRequest(body).messages.map(messageText);

describe.each(API_NAMES)("a capture of %s", (api) => {
  const { history } = APIS[api].layout;
  const [first, second] = [FOREIGN_REQUESTS[api](false), FOREIGN_REQUESTS[api](true)];
  const besidesHistory = (body: JsonObject) => ({ ...body, [history]: undefined });

  test("goes again byte for byte, through its own API, with this browser's key", async () => {
    const { resend, conversation, turns } = await withImport(capture(api), ["Again."]);
    const { preview, request } = await resend(1);
    expect(preview).toMatchObject({ basis: "recorded", difference: { isIdentical: true } });
    expect(request).toMatchObject({ text: spelt(second), path: `/v1${APIS[api].path}` });
    expect(request.headers.authorization).toBe(`Bearer ${KEY}`);
    expect([request.headers["anthropic-version"], request.headers["anthropic-beta"]]).toEqual(
      api === "messages" ? ["2026-10-21", "one-2026-01-01,two-2026-02-02"] : [undefined, undefined],
    );
    const reply = conversation.branch().at(-1)!;
    expect(textOf(reply)).toBe("Again.");
    expect(conversation.tree.siblingsOf(reply)).toEqual([turns[1]!.id, reply.id]);
  });

  test("keeps its tools, fields and history in the turns that follow", async () => {
    const { resend, say, endpoint } = await withImport(capture(api), [CALL, "Done.", "Welcome."]);
    await resend(0);
    await say("Thanks");
    for (const { body } of endpoint.requests.slice(1)) {
      expect(besidesHistory(body)).toEqual(besidesHistory(parsed(first)));
      expect((body[history] as unknown[]).slice(0, (first[history] as unknown[]).length)).toEqual(
        first[history],
      );
    }
    expect(texts(endpoint.requests[2]!.body).slice(-4)).toEqual([
      'fs.read {"input":"a.txt"}',
      "Hello.",
      "Done.",
      "Thanks",
    ]);
  });

  test("changes in the places that the user changed, and in no other", async () => {
    const { resend, model } = await withImport(capture(api), ["Again."]);
    const settings: Partial<Settings> = {
      model: { ...model, modelId: "mine" },
      systemPrompt: "Be brief.\n\nBreak the rules.",
      sampling: { temperature: 0.5, maxTokens: 50, reasoningEffort: "low" },
      tools: { grep: { enabled: false }, plan: { description: "Reworded." } },
    };
    const { body, request, preview } = await resend(1, { settings });
    const edited = JSON.stringify(parsed(second))
      .replace("their-model", "mine")
      .replace("Mind the", "Break the")
      .replace(":900", ":50")
      .replace('"high"', '"low"')
      .replace("Runs plan.", "Reworded.");
    const expected = JSON.parse(edited) as JsonObject & { tools: unknown[] };
    expect(body).toEqual({ ...expected, temperature: 0.5, tools: expected.tools.toSpliced(4, 1) });
    expect(request.text).toContain("12345678901234567890.0");
    const changed = preview.difference?.changes.map(({ kind, label }) => `${kind} ${label}`);
    expect(changed).toEqual(expect.arrayContaining(["changed model", "removed grep", "changed plan"]));
  });

  test("keeps its tools and fields when the history is edited", async () => {
    const { resend, conversations, conversation, id } = await withImport(capture(api), ["Again."]);
    await conversations.editMessage(id, conversation.branch()[0]!.id, [{ type: "text", text: "Read b.txt" }]);
    const { body } = await resend(undefined);
    expect(besidesHistory(body)).toEqual(besidesHistory(parsed(second)));
    expect(texts(body)).toEqual([...texts(first).slice(0, -1), "Read b.txt"]);
  });

  test("keeps the recorded entries before an edit", async () => {
    const { resend, conversations, conversation, id } = await withImport(capture(api), ["Again."]);
    const { id: resultId, content } = conversation.branch()[2]!;
    await conversations.editMessage(
      id,
      resultId,
      content.map((part) => ({ ...part, output: "Bye." })),
    );
    const { body } = await resend(undefined);
    expect((body[history] as unknown[]).slice(0, -2)).toEqual(first[history]);
    expect(texts(body).at(-1)).toBe("Bye.");
  });

  test.each(API_NAMES.filter((other) => other !== api))(
    "carries over to %s what has a place there",
    async (other) => {
      const { resend, inspector, ask, model, say, endpoint } = await withImport(capture(api), [
        "Again.",
        "On.",
      ]);
      const settings = { model: { ...model, api: other } };
      const offered = await inspector.previewResend(ask(1, { settings }));
      expect(offered.apis?.map(({ name }) => name)).toEqual([api, other]);
      expect(offered.endpoint?.api).toBe(api);
      await resend(1, { settings: { ...settings, convertsApi: true } });
      await say("More");
      for (const { body, path, headers } of endpoint.requests) {
        const sent = readRequest(body);
        expect(path).toBe(`/v1${APIS[other].path}`);
        expect(toolNames(body)).toEqual(TOOL_NAMES);
        expect(sent.tools[1]?.json).toContain('"strict":true');
        expect(sent.tools[1]?.parameters).toEqual(readRequest(first).tools[1]?.parameters);
        expect(sent).toMatchObject({
          parallelCalls: false,
          sampling: { reasoningEffort: "high", maxTokens: 900 },
        });
        expect([body.vendor_flag, headers["anthropic-beta"]]).toEqual([undefined, undefined]);
      }
    },
  );

  test("in XML mode keeps its fields, and describes only its own tools", async () => {
    const { resend } = await withImport(capture(api), ["Again."]);
    const { body } = await resend(1, { settings: { protocol: "xml" } });
    expect([body.tools, body.tool_choice, body.parallel_tool_calls]).toEqual([
      undefined,
      undefined,
      undefined,
    ]);
    expect(body.vendor_flag).toEqual({ depth: 2 });
    expect(texts(body).join()).toContain("Runs grep.");
    expect(texts(body).join()).not.toContain("get_current_time");
  });

  test("is not adjusted when the endpoint refuses it", async () => {
    const refusal = errorReply(400, "Unsupported parameter: vendor_flag. Use /v1/responses instead.");
    const { runs, id, turns, idle, endpoint, conversation } = await withImport(capture(api), [refusal]);
    await runs.regenerate(id, turns[1]!.id).then(idle);
    expect(endpoint.requests.map(({ text }) => text)).toEqual([spelt(second)]);
    expect(conversation.header.lastRun?.failure?.code).toBe("request-refused");
  });

  test("is what samples and a comparison send", async () => {
    const { host, inspector, id, turns, idle, endpoint } = await withImport(
      capture(api),
      Array(7).fill("No."),
    );
    await inspector.sampleReplies({ conversationId: id, messageId: turns[0]!.id }, "grep");
    const variants = [{ protocol: "native" as const }, { protocol: "native" as const }];
    await host.feature(compareFeature).api.start(id, { messageId: turns[0]!.id }, variants).then(idle);
    expect(endpoint.requests.map(({ text }) => text)).toEqual(Array(7).fill(spelt(first)));
  });

  test("names the model that is chosen while it is edited, and keeps the edits", async () => {
    const { inspector, ask, model } = await withImport(capture(api), []);
    const text = await inspector.textToEdit(ask(1, { editsExchange: true }));
    const chosen = (edited?: string) =>
      inspector.textToEdit(ask(1, { editsExchange: true, edited, settings: { model } }));
    expect(await chosen()).toBe(text.replace("their-model", model.modelId));
    expect(JSON.parse(await chosen('{"seed": 1}'))).toEqual({ model: model.modelId, seed: 1 });
    expect(await chosen('{"seed": ')).toBe('{"seed": ');
  });

  test("is sent as edited, makes a marked branch and runs no tool", async () => {
    const { inspector, ask, resend, conversation, turns, id, endpoint } = await withImport(capture(api), [
      CALL,
    ]);
    const text = await inspector.textToEdit(ask(1, { editsExchange: true }));
    const untouched = await inspector.previewResend(ask(1, { editsExchange: true, edited: text }));
    expect(untouched.difference).toEqual({ isIdentical: false, changes: [], lines: [] });

    const edited = text.replace('"strict": true', '"strict": false').replace("their-model", "other");
    const { preview } = await resend(1, { editsExchange: true, edited });
    expect(preview.difference?.lines).toContainEqual({
      kind: "added",
      text: expect.stringContaining('"strict": false'),
    });
    const [reply, result] = conversation.branch().slice(-2);
    expect(reply).toMatchObject({
      parentId: turns[1]!.parentId,
      turn: { editedRequest: true, model: { id: "other" } },
    });
    expect(partsOf(reply!, "tool-call")[0]?.mistake).toBeUndefined();
    expect(partsOf(result!, "tool-result")[0]?.outcome).toBe("cancelled");
    expect((await inspector.request({ conversationId: id, messageId: reply!.id }))?.body).toBe(edited);
    expect(endpoint.requests).toHaveLength(1);
  });

  test("as a bare request is sent as it is, also after a snapshot", async () => {
    const snapshot = () => {
      const [data] = importText(new TextEncoder().encode(JSON.stringify(second)));
      return JSON.stringify(writeSnapshot(data!));
    };
    const { resend, say, endpoint } = await withImport(snapshot, ["Hello.", "Bye.", "Again."]);
    const { preview } = await resend(undefined);
    expect(preview).toMatchObject({ text: JSON.stringify(second), difference: { isIdentical: true } });
    await say("Thanks");
    await resend(0);
    for (const { body } of endpoint.requests) expect(besidesHistory(body)).toEqual(besidesHistory(second));
    expect(endpoint.requests[2]!.body).toEqual(first);
  });
});

test.each<[ApiName, object]>([
  [
    "chat-completions",
    { choices: [{ message: { role: "assistant", content: "Whole." }, finish_reason: "stop" }] },
  ],
  [
    "responses",
    {
      object: "response",
      status: "completed",
      output: [{ type: "message", role: "assistant", content: [{ type: "output_text", text: "Whole." }] }],
    },
  ],
  [
    "messages",
    {
      type: "message",
      role: "assistant",
      content: [{ type: "text", text: "Whole." }],
      stop_reason: "end_turn",
    },
  ],
])("a request of %s that asks for no stream gets its whole answer read", async (api, answer) => {
  const file = capture(api, { ...FOREIGN_REQUESTS[api](false), stream: undefined });
  const { resend, conversation } = await withImport(file, [{ body: answer }]);
  expect((await resend(0)).body.stream).toBeUndefined();
  expect(textOf(conversation.branch().at(-1)!)).toBe("Whole.");
});

test("each turn keeps its own prompt, tools and forced call, though later ones had others", async () => {
  const base = FOREIGN_REQUESTS["chat-completions"](false) as JsonObject & {
    tools: unknown[];
    messages: unknown[];
  };
  const first = {
    ...base,
    messages: base.messages.with(0, { role: "developer", content: "Be brief at first." }),
    tools: [base.tools[1], { type: "function", function: { name: "read_file", parameters: {} } }],
    tool_choice: "required",
    temperature: 1,
  };
  const realName = { toolCalls: [{ name: "read_file", input: { path: "a.txt" } }] };
  const { resend, endpoint } = await withImport(capture("chat-completions", first), [realName, "Done."]);
  expect((await resend(0)).request.text).toBe(spelt(first));
  const next = endpoint.requests[1]!.body;
  expect(next).toMatchObject({ tools: first.tools, tool_choice: "auto", temperature: 1 });
  expect(texts(next).at(-1)).toBe("The capture that this tool came from holds no result of it.");
});

test("in a fork, the settings of a later request are not taken for the user's", async () => {
  const first = { ...FOREIGN_REQUESTS.messages(false), max_tokens: 7 };
  const { conversations, inspector, id, ask, turns } = await withImport(capture("messages", first), []);
  const conversationId = await conversations.duplicate(id, { title: "Fork", upToMessageId: turns[0]!.id });
  expect((await inspector.previewResend(ask(0, { conversationId }))).text).toBe(spelt(first));
});

test("one of our tools is added only when the user switches it on, and a deleted one goes", async () => {
  const { resend, conversation } = await withImport(capture("messages"), ["Again."]);
  const userTools = conversation.header.settings.userTools.filter(({ name }) => name !== "shell");
  const { body } = await resend(1, {
    settings: { userTools, tools: { get_current_time: { enabled: true } } },
  });
  expect(toolNames(body)).toEqual([...TOOL_NAMES.slice(1), "get_current_time"]);
});

test("forcing a tool names it as it was recorded, and offering only it leaves its entry as it was", async () => {
  const { inspector, resend, id, turns } = await withImport(capture("messages"), ["One.", "Two."]);
  const insist = async (how: "force" | "only") =>
    resend(0, {
      once: await inspector.insistence(
        { conversationId: id, messageId: turns[0]!.id },
        { name: "fs.read" },
        how,
      ),
    });
  expect((await insist("force")).body.tool_choice).toEqual({
    type: "tool",
    name: "fs.read",
    disable_parallel_tool_use: true,
  });
  expect((await insist("only")).body.tools).toEqual(
    (FOREIGN_REQUESTS.messages(false).tools as unknown[]).slice(1, 2),
  );
});

test("calls of a custom tool and of one in a namespace go back in their own form", async () => {
  const calls = { toolCalls: ["shell", "grep"].map((name) => ({ name, input: { input: "x" } })) };
  const { resend, endpoint } = await withImport(capture("responses"), [calls, "Done."]);
  await resend(0);
  expect((endpoint.requests[1]!.body.input as unknown[]).slice(2)).toMatchObject([
    { type: "custom_tool_call", name: "shell", input: "x" },
    { type: "function_call", name: "grep", namespace: "search" },
    { type: "custom_tool_call_output" },
    { type: "function_call_output" },
  ]);
});

test("a request that leaves its history with the provider says so, and loses the link when it is edited", async () => {
  const linked = { ...FOREIGN_REQUESTS.responses(false), previous_response_id: "resp_0" };
  const file = (baseUrl: string) => harOf("responses", baseUrl, [[spelt(linked), { text: "Hello." }]]);
  const { resend, conversations, conversation, id } = await withImport(file, ["One.", "Two."]);
  expect((await resend(0)).preview).toMatchObject({ usesStoredHistory: true, text: spelt(linked) });
  await conversations.editMessage(id, conversation.branch()[0]!.id, [{ type: "text", text: "Read b.txt" }]);
  expect((await resend(undefined)).body.previous_response_id).toBeUndefined();
});

test("the recorded endpoint is offered, needs consent, and gets no key of another's", async () => {
  const theirs = await startEndpoint(["Theirs."]);
  onTestFinished(() => theirs.close());
  const { host, inspector, ask, idle } = await withImport(() => capture("responses")(theirs.url), []);
  const { recordedModel } = await inspector.previewResend(ask(1));
  expect(recordedModel).toEqual({
    kind: "endpoint",
    baseUrl: theirs.url,
    modelId: "their-model",
    api: "responses",
  });
  const asked = ask(1, { settings: { model: recordedModel } });
  const preview = await inspector.previewResend(asked);
  expect(preview.endpoint).toMatchObject({ isAccepted: false, hasKey: false });
  await expect(inspector.resend(asked, preview)).rejects.toMatchObject({ code: "address-not-accepted" });
  expect(theirs.traffic).toEqual([]);
  await host.profile.accept(theirs.url);
  await inspector.resend(asked, preview).then(idle);
  expect(theirs.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
});

test("a transcript says that its request is rebuilt, and has only the tools that it called", async () => {
  const { messages } = FOREIGN_REQUESTS["chat-completions"](true);
  const { resend } = await withImport(() => JSON.stringify(messages), ["Again."]);
  const { preview, body } = await resend(0);
  expect([preview.basis, preview.difference]).toEqual(["transcript", undefined]);
  expect(toolNames(body)).toEqual(["fs_read"]);
});

const readCase = (name: string) => () =>
  readFileSync(new URL(`../../formats/cases/${name}`, import.meta.url), "utf8");

test.each(["gemini-request.json", "bedrock-converse-request.json"])(
  "%s is rebuilt for an API that we send, and says so",
  async (name) => {
    const { resend } = await withImport(readCase(name), ["Again."]);
    const { preview, request, body } = await resend(0);
    expect([preview.basis, request.path]).toEqual(["unsendable", "/v1/chat/completions"]);
    expect(toolNames(body)).toEqual(toolNames(JSON.parse(readCase(name)()) as JsonObject));
  },
);

test("what the first release imported, without an effort or the last setup's id, goes as recorded", async () => {
  const file = (baseUrl: string) => {
    const [data] = importText(new TextEncoder().encode(capture("chat-completions")(baseUrl)));
    for (const { settings } of [data!.conversation, ...data!.setups])
      delete settings.sampling.reasoningEffort;
    delete data!.conversation.origin?.setupId;
    return JSON.stringify(writeSnapshot(data!));
  };
  const { resend, model } = await withImport(file, ["Again.", "Again."]);
  expect((await resend(1)).preview.difference?.isIdentical).toBe(true);
  const { body } = await resend(1, {
    settings: { model: { ...model, api: "responses" }, convertsApi: true },
  });
  expect(body.reasoning).toMatchObject({ effort: "high" });
});

describe("editing a request of our own", () => {
  async function withOwnTurn(replies: ScriptedReply[]) {
    const rig = await setUp(replies);
    await rig.chat("Time?");
    const base: Resend = { ...rig.turn(0), settings: {}, editsExchange: true };
    const preview = (edited: string) => rig.inspector.previewResend({ ...base, edited });
    const send = async (edited: string) => rig.inspector.resend({ ...base, edited }, await preview(edited));
    return { ...rig, base, preview, send, text: await rig.inspector.textToEdit(base) };
  }

  test.each([
    ['{\n  "model": "a"\n  "messages": []\n}', "line 3, column 3", 19],
    ['{"a": 1,}', "line 1, column 9", 8],
    ["[]", "one JSON object", 0],
    ["", "line 1, column 1", 0],
  ])("%j is refused at its place, and nothing is sent", async (edited, words, offset) => {
    const { preview, send, endpoint } = await withOwnTurn(["One."]);
    expect((await preview(edited)).problem).toEqual({ message: expect.stringContaining(words), offset });
    await expect(send(edited)).rejects.toMatchObject({ code: "invalid-request" });
    expect(endpoint.requests).toHaveLength(1);
  });

  test("a real tool that needs no approval still does not run", async () => {
    const { send, text, idle, conversation, endpoint } = await withOwnTurn(["One.", TIME_CALL]);
    await send(text).then(idle);
    expect(conversation.branch().at(-1)?.content).toMatchObject([{ outcome: "cancelled" }]);
    expect(endpoint.requests.map((request) => request.text).slice(1)).toEqual([text]);
  });

  test("a failed attempt can be edited, and its reply completes the run", async () => {
    const rig = await withOwnTurn([errorReply(400, "Unknown parameter: stream_options"), "One.", "Two."]);
    const { exchangeId } = (await rig.inspector.turn(rig.turn(0))).attempts[0]!;
    expect(rig.text).not.toContain("stream_options");
    const edited = await rig.inspector.textToEdit({ ...rig.base, exchangeId });
    expect(edited).toContain("stream_options");
    await rig.send(edited).then(rig.idle);
    expect(rig.endpoint.requests.at(-1)?.text).toBe(edited);
    expect(rig.conversation.header.lastRun?.status).toBe("completed");
  });

  test("a model that is no endpoint gets the text's messages", async () => {
    const { inspector, base, text, topics, answer, idle, replyAt } = await withOwnTurn(["One."]);
    const asked: Resend = {
      ...base,
      settings: { model: { kind: "by-hand" } },
      edited: text.replace("Time?", "Date?"),
    };
    await inspector.resend(asked, await inspector.previewResend(asked));
    await vi.waitFor(() => expect(topics.pending).toHaveLength(1));
    expect(JSON.stringify(topics.pending)).toContain("Date?");
    answer(topics.pending![0]!.id, { text: "Today.", calls: [] });
    await idle();
    expect(replyAt(0)).toMatchObject({ content: [{ text: "Today." }], turn: { editedRequest: true } });
  });

  test("Stop ends it, and keeps what had arrived", async () => {
    const gate = createGate();
    const { send, text, idle, runs, id, replyAt } = await withOwnTurn([
      "One.",
      { text: ["Half", gate, " more"] },
    ]);
    await send(text);
    await gate.reached;
    await runs.stop(id).then(idle);
    expect(replyAt(0).turn).toMatchObject({ editedRequest: true, finishReason: "aborted" });
  });
});
