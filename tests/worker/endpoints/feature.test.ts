import { fromChatRequest } from "../../../src/apis/chat-completions/chat-request.ts";
import "fake-indexeddb/auto";
import { IDBFactory } from "fake-indexeddb";
import { beforeEach, expect, test } from "vitest";
import endpointsFeature from "../../../src/worker/endpoints/feature.ts";
import { createHost } from "../../../src/worker/create-host.ts";
import { ask, HELLO, modelOn } from "../../models/endpoint/fixtures.ts";
import { errorReply, type ScriptedReply } from "../../support/scripted-endpoint.ts";

const KEY = "sk-test-0123456789";
const NO_KEY = { apiKey: "", headers: {}, remember: false };

beforeEach(() => void (globalThis.indexedDB = new IDBFactory()));

/** Each call is a new start of the worker, over the same database. */
const start = () => createHost(() => {}).host.feature(endpointsFeature);

async function serve(replies: ScriptedReply[]) {
  const { endpoint } = await modelOn(replies);
  return { endpoint, choice: { kind: "endpoint" as const, baseUrl: endpoint.url, modelId: "scripted" } };
}

test("an address that the user has not accepted is sent nothing", async () => {
  const { endpoint, choice } = await serve(["Hi"]);
  const { api, createModel } = start();
  expect(await api.facts(choice)).toEqual({ adjustments: [] });
  await expect(api.applyTemplate(choice, "{}")).rejects.toMatchObject({ code: "address-not-accepted" });
  expect((await ask(await createModel(choice))).failure?.code).toBe("address-not-accepted");
  expect(endpoint.traffic).toEqual([]);
});

test("a provider's name does not draw its key to another address", async () => {
  const [own, stranger] = await Promise.all([serve([]), serve(["Hi"])]);
  const { host } = createHost(() => {});
  const { api, createModel } = host.feature(endpointsFeature);
  await api.adopt({ ...own.choice, providerId: "openai" }, { ...NO_KEY, apiKey: KEY });
  await host.profile.accept(stranger.choice.baseUrl);
  expect((await ask(await createModel({ ...stranger.choice, providerId: "openai" }))).text).toBe("Hi");
  expect(JSON.stringify(stranger.endpoint.traffic)).not.toContain(KEY);
});

test("a key that is no longer to be remembered is erased, and works until the worker ends", async () => {
  const { choice } = await serve([]);
  const { api } = start();
  await api.adopt(choice, { ...NO_KEY, apiKey: KEY, remember: true });
  expect(await start().api.credentials(choice.baseUrl)).toMatchObject({ apiKey: KEY });
  await api.adopt(choice, { ...NO_KEY, apiKey: KEY });
  expect(await api.credentials(choice.baseUrl)).toMatchObject({ apiKey: KEY });
  expect(await start().api.credentials(choice.baseUrl)).toBeUndefined();
});

test.each([
  ["invalid-url", { baseUrl: `http://127.0.0.1/v1?api_key=${KEY}`, modelId: "m" }],
  ["missing-model", { baseUrl: "http://127.0.0.1/v1", modelId: " " }],
])("a choice is refused as %s", async (code, choice) => {
  await expect(start().api.adopt({ kind: "endpoint", ...choice }, NO_KEY)).rejects.toMatchObject({
    code,
  });
});

test("the preview is the body that is sent, adjustments included", async () => {
  const { endpoint, choice } = await serve([errorReply(400, "seed is not supported"), "Hi"]);
  const { api, createModel, previewBody } = start();
  await api.adopt(choice, NO_KEY);
  await ask(await createModel(choice), HELLO, { sampling: { seed: 1 } });
  expect((await previewBody(choice, fromChatRequest(HELLO), { seed: 1 })).text).toBe(
    JSON.stringify(endpoint.requests[1]?.body),
  );
  expect((await api.facts(choice)).adjustments).toEqual(["seed is left out."]);
});

test("a model that is sent on to Responses is asked there after a restart too, until that is forgotten", async () => {
  const only = errorReply(404, "This model is only supported in v1/responses.");
  const { endpoint, choice } = await serve([only, "Hi", "Hi", "Hi"]);
  await start().api.adopt(choice, NO_KEY);
  await ask(await start().createModel(choice));

  const { api, createModel } = start();
  await expect
    .poll(async () => (await api.facts(choice)).adjustments)
    .toEqual(["This model is asked through the Responses API."]);
  await ask(await createModel(choice));
  await api.forgetFacts(choice);
  await ask(await createModel(choice));
  expect(endpoint.requests.map(({ path }) => path.slice(4))).toEqual([
    "chat/completions",
    "responses",
    "responses",
    "chat/completions",
  ]);
});

test("a new address starts on its provider's own API, and one that was used keeps what it had", async () => {
  const { api } = start();
  const addresses = [
    "https://api.openai.com/v1",
    "api.anthropic.com/v1",
    "https://api.groq.com/openai/v1",
    "localhost:1/v1/messages",
  ];
  expect(await Promise.all(addresses.map((address) => api.firstApi(address)))).toEqual([
    "responses",
    "messages",
    undefined,
    "messages",
  ]);
  await api.adopt({ kind: "endpoint", baseUrl: addresses[0], modelId: "m" }, NO_KEY);
  expect(await api.firstApi(addresses[0])).toBeUndefined();
});
