import type { Model, ModelOutcome, StreamOptions } from "../agent/model.ts";
import { type ChatRequest, fromChatRequest, toChatRequest } from "../apis/chat-completions/chat-request.ts";

/** A model as programs wrap and write it. Whatever API it speaks, it gets the Chat Completions spelling. */
export interface AgentModel extends Omit<Model, "stream"> {
  /** Never rejects, and settles promptly once the signal aborts. */
  stream(request: ChatRequest, options: StreamOptions): Promise<ModelOutcome>;
}

export function toAgentModel(model: Model): AgentModel {
  return { ...model, stream: (request, options) => model.stream(fromChatRequest(request), options) };
}

export function fromAgentModel(model: AgentModel): Model {
  return {
    identity: model.identity,
    facts: () => model.facts?.() ?? {},
    stream: (request, options) => model.stream(toChatRequest(request), options),
  };
}
