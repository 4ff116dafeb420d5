import { describe, expect, test } from "vitest";
import { createGateway } from "../../../src/library/gateway.ts";
import { resolveEndpoint } from "../../../src/models/endpoint/endpoint.ts";
import { PRESETS } from "../../../src/models/endpoint/presets.ts";
import { errorReply } from "../../support/scripted-endpoint.ts";
import { ask, HELLO, modelOn } from "./fixtures.ts";

const KEY = "sk-test-0123456789";

describe("the body", () => {
  test("holds nothing that was not set, and is recorded as sent", async () => {
    const { model, endpoint } = await modelOn(["Hi"]);
    const { exchanges } = await ask(model, { ...HELLO, tools: [], tool_choice: "auto" });
    const expected = { model: "scripted", ...HELLO, stream: true, stream_options: { include_usage: true } };
    expect(endpoint.traffic.map(({ body }) => body)).toEqual([expected]);
    expect(endpoint.requests[0]?.headers.authorization).toBeUndefined();
    expect(exchanges[0]?.sent.body).toBe(JSON.stringify(expected));
  });

  test("takes zeros, lays sampling over options, and lets null take a field out", async () => {
    const { model, endpoint } = await modelOn(["Hi"], { options: { temperature: 1, topP: 0.9, top_k: 3 } });
    await ask(model, HELLO, {
      sampling: { temperature: 0, seed: 0, maxTokens: 5, extraBody: { stream_options: null } },
    });
    const set = { temperature: 0, top_p: 0.9, max_tokens: 5, seed: 0, top_k: 3 };
    expect(endpoint.requests[0]?.body).toEqual({ model: "scripted", ...HELLO, stream: true, ...set });
  });
});

describe("the address", () => {
  test.each([
    [" https://api.example/v1/ ", "https://api.example/v1"],
    ["https://api.example/v1/chat/completions", "https://api.example/v1"],
    ["api.example/v1", "https://api.example/v1"],
    ["localhost:11434/v1", "http://localhost:11434/v1"],
    ["192.168.1.5:8000", "http://192.168.1.5:8000"],
    ["https://api.example/d/x/chat/completions?api-version=1#top", "https://api.example/d/x?api-version=1"],
    [`https://api.example/v1?key=${KEY}`, "https://api.example/v1?key=$KEY"],
  ])("%j is %s", (baseUrl, name) => expect(resolveEndpoint({ baseUrl }).name).toBe(name));

  test.each([
    ["missing-url", { providerId: "nobody" }],
    ["invalid-url", { baseUrl: "file:///v1" }],
    ["invalid-url", { baseUrl: "/v1" }],
    ["invalid-url", { baseUrl: `https://me:${KEY}@api.example` }],
    ["invalid-key", { providerId: "openai", apiKey: `${KEY}…` }],
    ["invalid-header", { providerId: "openai", headers: { [`X-Key: ${KEY}`]: "" } }],
  ])("%s is refused without quoting a credential", (code, config) => {
    const refusal = { code, message: expect.not.stringContaining(KEY) as string };
    expect(() => resolveEndpoint(config)).toThrow(expect.objectContaining(refusal));
  });

  test.each(PRESETS)("$label needs no base URL, by its id or its label", ({ id, label, baseUrl }) => {
    for (const providerId of [id, label])
      expect(createGateway().createAgentModel({ providerId, modelId: "m" }).identity).toEqual({
        id: "m",
        source: baseUrl,
      });
  });
});

describe("credentials", () => {
  test("are sent, and are in no record or failure even when the server repeats them", async () => {
    const token = "gateway-token";
    const echo = { ...errorReply(401, `Bad key ${KEY} and ${token}`), headers: { "x-echo": KEY } };
    const { model, endpoint } = await modelOn([echo], {
      apiKey: ` Bearer ${KEY}\n`,
      headers: { "X-Auth": token },
    });
    const outcome = await ask(model);
    expect(endpoint.requests[0]?.headers).toMatchObject({ authorization: `Bearer ${KEY}`, "x-auth": token });
    expect(outcome.failure?.message).toContain("Bad key $API_KEY and $X_AUTH");
    expect(JSON.stringify(outcome)).not.toMatch(new RegExp(`${KEY}|${token}`));
  });

  test("a server's name, given as a dummy key, is not masked in its answers", async () => {
    const { model } = await modelOn([errorReply(500, "ollama has stopped")], {
      apiKey: "ollama",
      backoffMs: [],
    });
    expect((await ask(model)).failure?.message).toContain("ollama has stopped");
  });

  test("follow no redirect to another origin", async () => {
    const other = await modelOn(["Hi"]);
    const moved = { status: 307, body: "", headers: { location: `${other.endpoint.url}/chat/completions` } };
    const { model } = await modelOn([moved], { apiKey: KEY });
    expect((await ask(model)).failure?.code).toBe("redirected");
    expect(other.endpoint.traffic).toEqual([]);
  });

  test("follow one within the origin", async () => {
    const moved = { status: 308, body: "", headers: { location: "/new" } };
    const { model } = await modelOn([moved], {
      apiKey: KEY,
      server: { apiKey: KEY, routes: { "/new": () => "Hi" } },
    });
    expect((await ask(model)).text).toBe("Hi");
  });

  test("of a gateway's providers go each to its own", async () => {
    const [one, two] = await Promise.all([modelOn(["Hi"]), modelOn(["Hi"])]);
    const gateway = createGateway({
      providerConfigs: [
        { providerId: "anthropic", baseUrl: one.endpoint.url, apiKey: KEY },
        { providerId: "mine", baseUrl: two.endpoint.url },
      ],
    });
    for (const providerId of ["anthropic", "mine"])
      await ask(gateway.createAgentModel({ providerId, modelId: "m" }));
    expect(one.endpoint.requests[0]?.headers).toMatchObject({
      "x-api-key": KEY,
      "anthropic-dangerous-direct-browser-access": "true",
    });
    expect(two.endpoint.requests).toHaveLength(1);
    expect(JSON.stringify(two.endpoint.requests)).not.toContain(KEY);
  });
});

test("a server that has stopped is reported as down at once, with the command that starts it", async () => {
  const { model, endpoint } = await modelOn([], { providerId: "ollama" });
  await endpoint.close();
  expect(await ask(model)).toMatchObject({
    failure: { code: "server-down", command: "ollama serve" },
    notices: [],
  });
});
