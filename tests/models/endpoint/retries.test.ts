import { describe, expect, test } from "vitest";
import { requestedWaitMs } from "../../../src/models/endpoint/retry-wait.ts";
import { createGate, deltaEvent, errorReply, type ScriptedReply } from "../../support/scripted-endpoint.ts";
import { ask, HELLO, modelOn } from "./fixtures.ts";

describe("before the first delta", () => {
  test.each<[string, ScriptedReply]>([
    ["429", errorReply(429, "Slow down.")],
    ["500", errorReply(500, "Oops.")],
    ["a proxy's 502 page", { status: 502, contentType: "text/html", body: "<title>Bad Gateway</title>" }],
    ["529", errorReply(529, "Overloaded")],
    ["a broken connection", { cut: true }],
    ["a 503 inside the stream", { body: 'data: {"error":{"code":503,"message":"No capacity"}}\n\n' }],
  ])("%s is retried visibly, and each attempt is recorded", async (_, failing) => {
    const { model, endpoint } = await modelOn([failing, "Hi"]);
    const { text, notices, exchanges } = await ask(model);
    expect(text).toBe("Hi");
    expect(notices).toEqual([
      { code: "retry", message: expect.stringMatching(/^Retry 1 of 3/), until: expect.any(Number) },
    ]);
    expect(exchanges.map(({ failure }) => failure !== undefined)).toEqual([true, false]);
    expect(endpoint.requests[1]?.body).toEqual(endpoint.requests[0]?.body);
  });

  test.each<[string, ScriptedReply]>([
    ["quota-spent", errorReply(429, "You exceeded your current quota.", { code: "insufficient_quota" })],
    ["quota-spent", errorReply(402, "Insufficient Balance")],
    ["wrong-key", errorReply(401, "No.")],
    ["request-refused", errorReply(400, "No.")],
    ["server-error", errorReply(501, "Not implemented")],
  ])("%s is not retried", async (code, failing) => {
    const { model, endpoint } = await modelOn([failing, "Hi"]);
    expect((await ask(model)).failure?.code).toBe(code);
    expect(endpoint.requests).toHaveLength(1);
  });

  test("three retries are all", async () => {
    const { model, endpoint } = await modelOn(() => errorReply(503, "Down for lunch."));
    expect((await ask(model)).failure?.message).toContain("Down for lunch. (HTTP 503)");
    expect(endpoint.requests).toHaveLength(4);
  });

  test("the wait is the one asked for, and a stop ends it", async () => {
    const { model, endpoint } = await modelOn([
      { ...errorReply(429, "Later."), headers: { "retry-after": "55" } },
    ]);
    const stop = new AbortController();
    const { finishReason, notices } = await ask(model, HELLO, {
      signal: stop.signal,
      onNotice: () => setTimeout(() => stop.abort()),
    });
    expect(notices[0]?.message).toContain("in 55 s");
    expect(finishReason).toBe("aborted");
    expect(endpoint.requests).toHaveLength(1);
  });

  test("a wait of more than a minute is left to the user", async () => {
    const { model } = await modelOn([errorReply(429, "Please try again in 7m12s.")]);
    expect((await ask(model)).failure).toMatchObject({
      code: "rate-limited",
      remedy: expect.stringContaining("8 minutes"),
    });
  });
});

test("a reply that breaks later keeps its text and is not sent again", async () => {
  const { model, endpoint } = await modelOn([{ text: "So far", cut: true }, "Hi"]);
  expect(await ask(model)).toMatchObject({ text: "So far", failure: { code: "connection-broken" } });
  expect(endpoint.requests).toHaveLength(1);
});

describe("silence", () => {
  test("before the headers times out", async () => {
    const { model } = await modelOn(() => new Promise(() => {}), { silenceTimeoutMs: 30 });
    expect(await ask(model)).toMatchObject({ failure: { code: "timeout" }, notices: [] });
  });

  test("within a stream times out and hangs up", async () => {
    const { model, endpoint } = await modelOn([{ text: [createGate()] }], { silenceTimeoutMs: 300 });
    expect((await ask(model)).failure?.code).toBe("timeout");
    await endpoint.requests[0]?.closed;
  });

  test("after [DONE] is no failure", async () => {
    const { model } = await modelOn([
      { body: [deltaEvent({ content: "Hi" }), "data: [DONE]\n\n", createGate()] },
    ]);
    expect(await ask(model)).toMatchObject({ text: "Hi", finishReason: "stop" });
  });
});

test("a stop keeps what has arrived and hangs up", async () => {
  const { model, endpoint } = await modelOn([{ text: ["One", " two", createGate()] }]);
  const stop = new AbortController();
  const outcome = await ask(model, HELLO, { signal: stop.signal, onDelta: () => stop.abort() });
  expect(outcome).toMatchObject({ text: "One", finishReason: "aborted" });
  expect(outcome.failure).toBeUndefined();
  await endpoint.requests[0]?.closed;
});

test.each<[Record<string, string>, string, number | undefined]>([
  [{ "retry-after": "2" }, "try again in 9s", 2000],
  [{ "retry-after": "2", "retry-after-ms": "1500" }, "", 1500],
  [{ "retry-after": "Wed, 21 Oct 2015 07:28:00 GMT" }, "", 0],
  [{ "retry-after": "soon" }, "Please retry in 1.5s.", 1500],
  [{}, '{"retryDelay": "34s"}', 34_000],
  [{}, "Please try again in 1m30.5s. Need more?", 90_500],
  [{}, "Please try again in 250ms.", 250],
  [{}, "Please retry after 6 seconds.", 6000],
  [{}, "Try again later.", undefined],
])("the headers %o and the body %j ask for %s ms", (headers, body, wait) => {
  expect(requestedWaitMs(new Headers(headers), body)).toBe(wait);
});
