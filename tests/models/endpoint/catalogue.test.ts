import { expect, test } from "vitest";
import { applyTemplate, listModels, lookUpModel } from "../../../src/models/endpoint/catalogue.ts";
import { resolveEndpoint } from "../../../src/models/endpoint/endpoint.ts";
import { type EndpointOptions, errorReply } from "../../support/scripted-endpoint.ts";
import { ask, modelOn } from "./fixtures.ts";

const NEVER = new AbortController().signal;
const LLAMA: EndpointOptions = {
  models: [{ id: "file.gguf", owned_by: "llamacpp", meta: { n_ctx_train: 32_768 } }],
  routes: {
    "/props": { body: { default_generation_settings: { n_ctx: 4096 } } },
    "/apply-template": { body: { prompt: "<user>Hello" } },
  },
};

async function serve(server: EndpointOptions) {
  const { endpoint } = await modelOn([], { server });
  return { place: resolveEndpoint({ baseUrl: endpoint.url }), traffic: endpoint.traffic };
}

test("the list is sorted and has each model once, with its limit and its prices for a million tokens", async () => {
  const pricing = { prompt: "0.00000015", completion: "0.0000006" };
  const models = [
    "c",
    { id: "b", max_model_len: 8192 },
    "c",
    {},
    { id: "a", context_length: 128_000, pricing },
  ];
  expect(await listModels((await serve({ models })).place, NEVER)).toEqual([
    { id: "a", contextLimit: 128_000, prices: { input: 0.15, output: 0.6 } },
    { id: "b", contextLimit: 8192 },
    { id: "c" },
  ]);
});

test.each<[string, EndpointOptions]>([
  ["wrong-key", { apiKey: "other" }],
  ["wrong-url", { routes: { "/v1/models": { body: "<html>", contentType: "text/html" } } }],
])("a list that fails says %s", async (code, server) => {
  await expect(listModels((await serve(server)).place, NEVER)).rejects.toMatchObject({ code });
});

test("llama-server's limit is the one that it runs with, under any model id", async () => {
  expect((await lookUpModel((await serve(LLAMA)).place, "any", NEVER))?.contextLimit).toBe(4096);
});

test("only llama-server is sent a conversation to render", async () => {
  expect(await applyTemplate((await serve(LLAMA)).place, "{}", NEVER)).toBe("<user>Hello");
  const other = await serve({});
  expect(await applyTemplate(other.place, "{}", NEVER)).toBeUndefined();
  expect(other.traffic.map(({ path }) => path)).toEqual(["/v1/models"]);
});

test("a model looks its limit up once, when the conversation has grown", async () => {
  const replies = [20, 900, 950].map((input) => ({ text: "Hi", usage: { input, output: 1 } }));
  const { model, endpoint } = await modelOn(replies, {
    server: { models: [{ id: "scripted", context_window: 2048 }] },
  });
  const limits = [];
  for (const _ of replies) limits.push(await ask(model).then(() => model.facts?.().contextLimit));
  expect(limits).toEqual([undefined, 2048, 2048]);
  expect(endpoint.traffic).toHaveLength(4);
});

test("a model learns its limit from an overflow", async () => {
  const { model } = await modelOn([errorReply(400, "This model's maximum context length is 4096 tokens.")]);
  await ask(model);
  expect(model.facts?.().contextLimit).toBe(4096);
});
