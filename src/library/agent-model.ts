import type { Model, ModelOutcome, StreamOptions } from "../agent/model.ts";
import type { ModelRequest, RequestMessage } from "../agent/model-request.ts";
import { markedResult } from "../agent/model-text.ts";
import { type ChatRequest, fromChatRequest, toChatRequest } from "../apis/chat-completions/chat-request.ts";
import type { ApiName } from "../apis/index.ts";

/** The request before it was spelt for a wrapper. As a symbol it survives a spread, and stays out of JSON. */
const SOURCE = Symbol("source");

export interface AgentModelOptions extends StreamOptions {
  /** The API that the agent wants, in place of the model's own. */
  api?: ApiName;
  [SOURCE]?: ModelRequest;
}

/** A model as programs wrap and write it. Whatever API it speaks, it gets the Chat Completions spelling. */
export interface AgentModel extends Omit<Model, "stream"> {
  /** Never rejects, and settles promptly once the signal aborts. */
  stream(request: ChatRequest, options: AgentModelOptions): Promise<ModelOutcome>;
}

type ModelFor = (api: ApiName | undefined) => Model;

/** By their `stream`, so that a model that nobody has wrapped is asked without the detour. */
const unwrapped = new WeakMap<AgentModel["stream"], ModelFor>();

export function toAgentModel(modelFor: ModelFor): AgentModel {
  let latest = modelFor(undefined);
  const choose: ModelFor = (api) => (latest = modelFor(api));
  const stream: AgentModel["stream"] = (request, options) =>
    choose(options.api).stream(requestOf(request, options[SOURCE]), options);
  unwrapped.set(stream, choose);
  return { identity: latest.identity, facts: () => latest.facts?.() ?? {}, stream };
}

export function fromAgentModel(model: AgentModel, api?: ApiName): Model {
  return {
    identity: model.identity,
    facts: () => model.facts?.() ?? {},
    stream: (request, options) =>
      unwrapped.get(model.stream)?.(api).stream(request, options) ??
      model.stream(toChatRequest(request), { ...options, ...(api && { api }), [SOURCE]: request }),
  };
}

/** Only the source has signed reasoning, error marks and results' images. Each message that the wrapper left alone gets them back. */
function requestOf(written: ChatRequest, source: ModelRequest | undefined): ModelRequest {
  if (source && JSON.stringify(written) === JSON.stringify(toChatRequest(source))) return source;
  const request = fromChatRequest(written);
  const unmatched = new Map<string, RequestMessage[]>();
  for (const message of source?.messages.toReversed() ?? []) {
    const key = contentOf(message);
    unmatched.set(key, [...(unmatched.get(key) ?? []), message]);
  }
  for (const message of request.messages) {
    const original = unmatched.get(contentOf(message))?.pop();
    // Call ids stay as the wrapper saw them, so that calls and results still pair up.
    if (original)
      Object.assign(
        message,
        original,
        "calls" in message && { calls: message.calls },
        "callId" in message && { callId: message.callId },
      );
  }
  return request;
}

function contentOf(message: RequestMessage): string {
  const { role, text } = message;
  if (role === "tool") return `${role} ${markedResult(message)}`;
  const rest =
    role === "assistant"
      ? message.calls.map(({ name, input }) => [name, input])
      : role === "user" && (message.images ?? []).map(({ data }) => data);
  return JSON.stringify([role, text, rest]);
}
