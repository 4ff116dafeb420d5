import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test } from "vitest";
import { textOf } from "../../src/agent/message.ts";
import { Agent, importConversation } from "../../src/index.ts";
import { cleanUp, onCleanup } from "../support/cleanup.ts";
import { ask, post, startRecorder, startReplay } from "../support/commands.ts";
import { serveHttp } from "../support/loopback-http.ts";
import { createGate, errorReply, startEndpoint } from "../support/scripted-endpoint.ts";

afterEach(cleanUp);

const CHAT = "/v1/chat/completions";

/** Records these requests, and gives the file with what each got. */
async function record(script, requests, path = CHAT) {
  const endpoint = await startEndpoint(script);
  onCleanup(endpoint.close);
  const recorder = await startRecorder(new URL(endpoint.url).origin);
  const answers = [];
  for (const body of requests) answers.push(await (await post(recorder.proxy + path, body)).text());
  await (await fetch(`${recorder.proxy}/v1/models`)).text();
  await recorder.recorded(requests.length + 1);
  return { file: recorder.out, answers };
}

test("each request gets its original bytes in any order, and a repeated one its replies in turn", async () => {
  const odd = { body: '\uFEFFdata: {"choices": [ ]}\r\n\r\n: 中文\n' };
  const { file, answers } = await record(
    [errorReply(429, "Slow down."), "One", odd],
    [ask("A"), ask("A"), ask("B")],
  );
  const { url } = await startReplay(file);
  const replayed = async (body) => {
    const response = await post(url + CHAT, body);
    return [response.status, Buffer.from(await response.arrayBuffer()).toString()];
  };
  expect(await replayed(ask("B"))).toEqual([200, odd.body]);
  expect(await replayed(ask("A"))).toEqual([429, answers[0]]);
  expect(await replayed(ask("A"))).toEqual([200, answers[1]]);
  expect(await replayed(ask("A"))).toEqual([200, answers[1]]);
  expect(await (await fetch(`${url}/models`)).json()).toMatchObject({ data: [{ id: "scripted" }] });
});

test("order of keys, cache marks, a text as a block and session ids do not count", async () => {
  const billing = (sum) => ({ type: "text", text: `x-anthropic-billing-header: cch=${sum};` });
  const first = {
    ...ask("Hello"),
    system: [billing(1), { type: "text", text: "Be brief." }],
    metadata: { user_id: "a" },
  };
  const second = {
    metadata: { user_id: "b" },
    system: [billing(2), { type: "text", text: "Be brief.", cache_control: { type: "ephemeral" } }],
    messages: [
      { content: [{ type: "text", text: "Hello", cache_control: { type: "ephemeral" } }], role: "user" },
    ],
    stream: true,
    model: "scripted",
  };
  const { file, answers } = await record(["Hi"], [first], "/v1/messages");
  expect(await (await post(`${(await startReplay(file)).url}/v1/messages?beta=true`, second)).text()).toBe(
    answers[0],
  );
});

test("a miss names its first difference from the nearest request", async () => {
  const tools = (description) => [
    { type: "function", function: { name: "get_alerts", description, parameters: {} } },
  ];
  const long = (word) => `${"a".repeat(500)} ${word} ${"b".repeat(500)}`;
  const second = { ...ask("A", "One", long("Ohio")), tools: tools("Alerts") };
  const { file } = await record(["One", "Two"], [{ ...ask("A"), tools: tools("Alerts") }, second]);
  const { url } = await startReplay(file);
  const miss = async (body, path = CHAT) => {
    const response = await post(url + path, body);
    expect(response.status).toBe(400);
    return (await response.json()).error.message;
  };
  expect(await miss({ ...second, tools: tools("Warnings") })).toContain(
    'number 2 of 3, and the first difference is at tools[0].function.description: recorded "Alerts", but got "Warnings"',
  );
  expect(await miss({ ...second, ...ask("A", "One", long("Iowa")) })).toMatch(
    /messages\[2\]\.content: recorded …a+ Ohio b+…, but got …a+ Iowa b+…/,
  );
  expect(await miss({ ...second, temperature: 0 })).toContain("temperature: recorded nothing, but got 0");
  expect(await miss(second, "/v1/responses")).toContain("the address: got POST /v1/responses");
});

test("with an upstream, only a miss goes live", async () => {
  const { file, answers } = await record(["Recorded"], [ask("A")]);
  const live = await startEndpoint(["Live"]);
  onCleanup(live.close);
  const { url } = await startReplay(file, "--upstream", new URL(live.url).origin);
  expect(await (await post(url + CHAT, ask("A"))).text()).toBe(answers[0]);
  expect(
    await (await post(url + CHAT, ask("B"), { headers: { authorization: "Bearer key" } })).text(),
  ).toContain("Live");
  expect(live.requests).toMatchObject([{ body: ask("B"), headers: { authorization: "Bearer key" } }]);
});

test("a form is matched whatever its boundary, and bytes that are no text come back", async () => {
  const audio = Buffer.from([0xff, 0xfe, 0x00, 0x80]);
  const upstream = await serveHttp((_, response) =>
    response.writeHead(200, { "content-type": "audio/wav" }).end(audio),
  );
  const recorder = await startRecorder(upstream.origin);
  const speak = (origin, text) => {
    const body = new FormData();
    body.set("text", text);
    return fetch(`${origin}/speech`, { method: "POST", body });
  };
  await (await speak(recorder.proxy, "Hello")).arrayBuffer();
  await recorder.recorded(1);
  const { url } = await startReplay(recorder.out);
  expect(Buffer.from(await (await speak(url, "Hello")).arrayBuffer())).toEqual(audio);
  expect((await speak(url, "Goodbye")).status).toBe(400);
});

test.each(["chat-completions", "responses", "messages"])(
  "an agent's whole run through %s passes again with no model",
  async (api) => {
    const endpoint = await startEndpoint([{ toolCalls: [{ name: "count" }] }, "Three."]);
    const recorder = await startRecorder(endpoint.url);
    const tools = [
      { name: "count", description: "Counts.", inputSchema: { type: "object" }, execute: () => 3 },
    ];
    const run = (baseUrl) =>
      new Agent({ providerId: "openai-compatible", baseUrl, modelId: "scripted", api, tools }).run(
        "How many?",
      );
    await run(recorder.proxy);
    expect((await importConversation(await recorder.recorded(2))).messages).toHaveLength(4);
    await endpoint.close();
    expect(await run(`${(await startReplay(recorder.out)).url}/v1`)).toMatchObject({
      status: "completed",
      outputText: "Three.",
    });
  },
);

test("a HAR file serves too, and a file without responses is refused", async () => {
  const cases = join(import.meta.dirname, "../formats/cases");
  const { default: text } = await import("../formats/cases/devtools.har?raw");
  const { request, response } = JSON.parse(text).log.entries.findLast(
    (entry) => entry.request.method === "POST" && !entry.response.content.encoding,
  );
  const { url } = await startReplay(join(cases, "devtools.har"));
  expect(await (await post(url + CHAT, JSON.parse(request.postData.text))).text()).toBe(
    response.content.text,
  );
  await expect(startReplay(join(cases, "openai-messages.json"))).rejects.toThrow("no response to replay");
});

test("a reply that the agent gave up on breaks off again", async () => {
  const endpoint = await startEndpoint([{ text: ["So far", createGate(), "never"] }]);
  onCleanup(endpoint.close);
  const recorder = await startRecorder(new URL(endpoint.url).origin);
  await (await post(recorder.proxy + CHAT, ask("A"))).body.cancel();
  await recorder.recorded(1);
  const { url } = await startReplay(recorder.out);
  await expect((await post(url + CHAT, ask("A"))).text()).rejects.toThrow("terminated");
});

test("a recording of version 1 opens and replays", async () => {
  const file = join(import.meta.dirname, "../formats/fixtures/recording-v1.jsonl");
  const { messages, omissions } = await importConversation(readFileSync(file));
  expect(messages.map(textOf)).toEqual([
    "Any alerts in 俄亥俄?",
    "A flood watch.",
    "How long?",
    "Until six.",
  ]);
  expect(omissions).toEqual([]);
  expect(
    await (await post((await startReplay(file)).url + CHAT, ask("Any alerts in 俄亥俄?"))).text(),
  ).toContain("flood watch");
});
