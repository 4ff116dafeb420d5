import type { Model, ModelOutcome, StreamOptions } from "../agent/model.ts";
import type { ModelRequest } from "../agent/model-request.ts";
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

/** Only the source has signed reasoning, error marks and results' images, so it stands unless the wrapper made changes. */
function requestOf(request: ChatRequest, source: ModelRequest | undefined): ModelRequest {
  const isUnchanged = source && JSON.stringify(request) === JSON.stringify(toChatRequest(source));
  return isUnchanged ? source : fromChatRequest(request);
}
