import { onTestFinished } from "vitest";
import type { Failure, Notice } from "../../../src/agent/failure.ts";
import type { Model, ModelDelta, SentRequest, StreamOptions } from "../../../src/agent/model.ts";
import { type ChatRequest, fromChatRequest } from "../../../src/apis/chat-completions/chat-request.ts";
import { APIS } from "../../../src/apis/index.ts";
import { ResponseReader } from "../../../src/apis/response-reader.ts";
import {
  createEndpointModel,
  type EndpointModelConfig,
} from "../../../src/models/endpoint/endpoint-model.ts";
import { type EndpointOptions, startEndpoint } from "../../support/scripted-endpoint.ts";

export interface StreamCase {
  about: string;
  status: number;
  contentType: string;
  body: string;
  expect: {
    toolCalls: { name: string; input: unknown }[];
    text?: string;
    reasoning?: string;
    usage?: { input: number; output: number };
    error?: true | string;
  };
}

export const STREAM_CASES = Object.entries(
  import.meta.glob<StreamCase>("../../apis/*/cases/*.json", {
    eager: true,
    import: "default",
  }),
).map(([path, sample]) => ({
  ...sample,
  api: path.split("/").at(-3),
  name: path.slice(path.lastIndexOf("/") + 1, -".json".length),
}));

export const HELLO: ChatRequest = { messages: [{ role: "user", content: "Hello" }] };

export const WITH_TOOLS: ChatRequest = {
  ...HELLO,
  tools: [
    { type: "function", function: { name: "look", description: "Looks.", parameters: { type: "object" } } },
  ],
};

/** What a response's text reads as, given in these pieces. */
export function readPieces(pieces: Iterable<string>, api = "chat-completions") {
  const deltas: ModelDelta[] = [];
  const reader = new ResponseReader({ api: APIS[api], onDelta: (delta) => deltas.push(delta) });
  for (const piece of pieces) reader.push(piece);
  const completion = reader.end();
  return { ...completion, deltas, text: joined(deltas, "text"), reasoning: joined(deltas, "reasoning") };
}

function joined(deltas: ModelDelta[], type: "text" | "reasoning"): string {
  return deltas.map((delta) => (delta.type === type ? delta.text : "")).join("");
}

/** An endpoint that lasts for the test, and a model on it that retries without waiting. */
export async function modelOn(
  script: Parameters<typeof startEndpoint>[0],
  { server, ...config }: Partial<EndpointModelConfig> & { server?: EndpointOptions } = {},
) {
  const endpoint = await startEndpoint(script, server);
  onTestFinished(() => endpoint.close());
  const model = createEndpointModel({
    baseUrl: endpoint.url,
    modelId: "scripted",
    backoffMs: [0, 0, 0],
    ...config,
  });
  return { endpoint, model };
}

/** One call of a model, with everything that it reported. */
export async function ask(model: Model, request = HELLO, options: Partial<StreamOptions> = {}) {
  const deltas: ModelDelta[] = [];
  const notices: Notice[] = [];
  const exchanges: {
    sent: SentRequest;
    status?: number;
    headers?: object;
    response: string;
    failure?: Failure;
  }[] = [];
  const outcome = await model.stream(fromChatRequest(request), {
    signal: new AbortController().signal,
    sampling: {},
    constrainCalls: false,
    ...options,
    onDelta: (delta) => (deltas.push(delta), options.onDelta?.(delta)),
    onNotice: (notice) => (notices.push(notice), options.onNotice?.(notice)),
    record(sent) {
      const exchange: (typeof exchanges)[number] = { sent, response: "" };
      exchanges.push(exchange);
      return {
        respond: (status, headers) => void Object.assign(exchange, { status, headers }),
        receive: (text) => void (exchange.response += text),
        end: (failure) => void (exchange.failure = failure),
      };
    },
  });
  return {
    ...outcome,
    text: joined(deltas, "text"),
    reasoning: joined(deltas, "reasoning"),
    notices,
    exchanges,
  };
}
