import { expect, test } from "vitest";
import { readApiError } from "../../../src/apis/api-error.ts";
import { resolveEndpoint } from "../../../src/models/endpoint/endpoint.ts";
import { explainRefusal } from "../../../src/models/endpoint/refusal.ts";
import { explainDiagnosis } from "../../../src/models/endpoint/unreachable.ts";

const ORIGIN = "https://page.example";

function explain(
  status: number,
  error: object | string,
  { baseUrl = "https://api.example/v1", modelId = "m" } = {},
) {
  const body = JSON.stringify({ error: typeof error === "string" ? { message: error } : error });
  return explainRefusal({
    ...readApiError(body, status),
    endpoint: resolveEndpoint({ baseUrl }),
    modelId,
    sentTools: true,
  });
}

test.each([
  ["nested", '{"error":{"message":"Not today"}}'],
  ["in an array", '[{"error":{"message":"Not today"}}]'],
  ["at the top", '{"message":"Not today"}'],
  ["a bare string", '{"error":"Not today"}'],
  ["an object", '{"message":{"detail":[{"loc":["body"],"msg":"Not today"}]}}'],
  [
    "relayed",
    JSON.stringify({
      error: { message: "Provider error", metadata: { raw: '{"error":{"message":"Not today"}}' } },
    }),
  ],
  ["plain text", "Not today\n"],
  ["a page's title", "<html><title>Not today</title><script>x</script></html>"],
])("finds the server's words when they are %s", (_, body) => {
  expect(readApiError(body, 400).explanation).toMatch(/^[^{<]*Not today$/);
});

test("a long explanation is not cut in the middle of a character", () => {
  const { explanation } = readApiError(JSON.stringify({ error: `a${"😀".repeat(1000)}` }), 400);
  expect(explanation).toMatch(/😀…$/);
});

test.each<[string, number, string | object]>([
  ["wrong-key", 400, "API key not valid. Please pass a valid API key."],
  ["forbidden", 403, "Country not supported"],
  ["wrong-model", 404, "The model `m` does not exist"],
  ["wrong-model", 400, "Model Not Exist"],
  ["wrong-url", 404, "Not Found"],
  ["wrong-url", 200, "Unexpected endpoint or method. (POST /chat/completions)"],
  ["quota-spent", 429, "You exceeded your current quota, please check your plan."],
  ["rate-limited", 429, "You exceeded your current quota. Please retry in 20s."],
  ["rate-limited", 400, "ThrottlingException: Too many tokens, please wait."],
  ["tools-unsupported", 400, "registry.ollama.ai/library/gemma does not support tools"],
  ["tools-unsupported", 400, '"auto" tool choice requires --enable-auto-tool-choice'],
  ["tools-unsupported", 500, "tools param requires --jinja flag"],
  ["tools-unsupported", 404, "No endpoints found that support tool use."],
  ["tools-unsupported", 400, "Unrecognized request argument supplied: tools"],
  ["tools-unsupported", 400, "Function calling is not enabled for this model"],
  ["images-unsupported", 400, "image input is not supported"],
  ["unreadable-call", 400, { message: "Failed to call a function.", failed_generation: "<function=x" }],
  [
    "request-refused",
    400,
    "'max_tokens' is too large: 9000. This model's maximum context length is 8192 tokens.",
  ],
])("%s: HTTP %d, %j", (code, status, error) => {
  expect(explain(status, error).code).toBe(code);
});

test.each<[string | object, number | undefined]>([
  ["Your input exceeds the context window of this model.", undefined],
  [{ message: "Too long.", code: "context_length_exceeded" }, undefined],
  ["This model's maximum context length is 8192 tokens. However, you requested 9000 tokens.", 8192],
  ["Input length 9000 exceeds the maximum allowed input length of 8,192 tokens", 8192],
  ["Input length (9000) exceeds model's maximum context length (8192).", 8192],
  ["prompt is too long: 213462 tokens > 200000 maximum", 200_000],
  ["input length and max_tokens exceed context limit: 190000 + 20000 > 200000", 200_000],
  ["The input token count (1196265) exceeds the maximum number of tokens allowed (1048575)", 1_048_575],
  ["This model's maximum prompt length is 131072 but the request contains 537812 tokens.", 131_072],
  ["Please reduce the length of the messages or completion.", undefined],
  ["Range of input length should be [1, 30720]", 30_720],
  [
    {
      message: "request (9000 tokens) exceeds the available context size",
      n_prompt_tokens: 9000,
      n_ctx: 4096,
    },
    4096,
  ],
  ["The number of tokens to keep from the initial prompt is greater than the context length", undefined],
  ["Input is too long for requested model.", undefined],
])("%j is an overflow of %s tokens", (error, contextLimit) => {
  expect(explain(400, error)).toMatchObject({ code: "context-overflow", contextLimit });
});

test("a base URL without /v1 gets the likely one", () => {
  expect(explain(404, "", { baseUrl: "http://localhost:1234" }).remedy).toContain("http://localhost:1234/v1");
});

test("Ollama's missing model gets its command, unless the id would add to it", () => {
  const commandFor = (modelId: string) =>
    explain(404, "model not found", { baseUrl: "localhost:11434/v1", modelId }).command;
  expect(commandFor("qwen3:4b")).toBe("ollama pull qwen3:4b");
  expect(commandFor("a; echo b")).toBeUndefined();
});

test.each([
  ["ollama", `OLLAMA_ORIGINS='${ORIGIN}' ollama serve`],
  ["lmstudio", "lms server start --cors"],
  ["vllm", `--allowed-origins '["${ORIGIN}"]'`],
  ["llamacpp", `--cors-origins '${ORIGIN}'`],
])("CORS gets the exact fix for %s, also on an unknown port", (providerId, fix) => {
  for (const config of [{ providerId }, { baseUrl: "localhost:4567/v1" }])
    expect(explainDiagnosis(resolveEndpoint(config), { kind: "cors", pageOrigin: ORIGIN }).command).toContain(
      fix,
    );
});

test("CORS at a hosted provider names the key as a cause", () => {
  const { remedy } = explainDiagnosis(resolveEndpoint({ providerId: "groq" }), {
    kind: "cors",
    pageOrigin: ORIGIN,
  });
  expect(remedy).toContain("API key");
});
