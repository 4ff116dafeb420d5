import type { Notice } from "../agent/failure.ts";
import type { JsonObject } from "../agent/json.ts";
import type { CallGrammar, ModelDelta, ModelOutcome, Usage } from "../agent/model.ts";
import type { ModelRequest, VerbatimReply } from "../agent/model-request.ts";
import type { Sampling } from "../agent/settings.ts";
import type { Change } from "./quirk.ts";
import type { SentPrompt } from "./sent-prompt.ts";

/** One provider format. Its functions are pure, and those that read take JSON of any shape. */
export interface Api<Body extends JsonObject = JsonObject> {
  label: string;
  /** After the base URL. */
  path: string;
  headers?: Record<string, string>;
  /** A header that carries the key besides `Authorization`. */
  keyHeader?: string;
  /** The words with which another API's error sends a request to this one. */
  demandedBy?: RegExp;

  writeRequest(request: ModelRequest, context: WriteContext): WrittenRequest<Body>;
  /** The request that goes on with a reply which the provider has paused. */
  resume?(body: Body, items: JsonObject[]): Body;
  /** Besides the model and the tools, the fields that are never left out, whatever an error says. */
  essentialFields: string[];
  layout: RequestLayout;
  /** By the names under which they are remembered. */
  quirks: Record<string, Change<Body>>;

  /** Whether a request's body can only be this API's. */
  ownsRequest(body: JsonObject): boolean;
  readRequest(body: JsonObject): SentPrompt;
  /** Whether an event of a stream, or a whole answer, can only be this API's. */
  ownsEvent(event: JsonObject): boolean;
  /** `tokenLimit` is the request's, where that is known. */
  createEventReader(onDelta: (delta: ModelDelta) => void, tokenLimit?: number): EventReader;
}

/** Where a request keeps what, so that another agent's can be changed in one place and left alone in all others. */
export interface RequestLayout {
  /** The field that lists the conversation. */
  history: string;
  /** The system prompt's field, unless the prompt is a part of that list. */
  system?: string;
  /** Fields that refer to a history which the provider has stored. */
  storedHistory?: string[];
  /** The field that asks for several replies at once. */
  replyCount?: string;
  /** What other agents call a field that we write. */
  otherSpellings?: Record<string, string>;
  /** Fields that we never write, and that mean the same in every API that lists them. */
  sharedFields: string[];
  /** Headers on which the meaning of a body depends. */
  headers?: string[];
  /** Gives our entries of the history the form that the tools of `body` call for. */
  inKind?: (entries: JsonObject[], body: JsonObject) => JsonObject[];
  /** The body without the reasoning that is valid only in it. It gives the same object if there is none. */
  withoutBoundReasoning?: (body: JsonObject) => JsonObject;
}

/** What it takes to read another agent's traffic. */
export type ApiReader = Pick<
  Api,
  "label" | "ownsRequest" | "readRequest" | "ownsEvent" | "createEventReader"
>;

export interface WriteContext {
  modelId: string;
  sampling: Sampling;
  traits: ModelTraits;
  /** Given only for an endpoint that takes one. An API that has no field for it leaves it out. */
  grammar?: CallGrammar;
}

/** What the endpoint's list of models says, as far as a request depends on it. */
export interface ModelTraits {
  contextLimit?: number;
  /** The most tokens that a reply may be allowed. */
  replyLimit?: number;
  needsThinkingBudget?: boolean;
  /** It is llama-server, which takes a grammar, and holds function calls to one of its own. */
  takesGrammar?: boolean;
}

export interface WrittenRequest<Body extends JsonObject = JsonObject> {
  body: Body;
  /** For an API that binds reasoning to what precedes it: the hash that the reply will be bound to, */
  prefix?: () => string;
  /** and whether the latest reply's reasoning had to be left out. */
  lostReasoning?: boolean;
}

/** Reads the parsed events of one response, or its whole answer as a single event. */
export interface EventReader {
  read(event: JsonObject): void;
  /** Tells it that `[DONE]` came, or that a body which was no stream has ended. */
  close?(): void;
  /** As the provider spelt it. */
  readonly stopReason?: string;
  /** The first error that the response carried. */
  readonly error?: JsonObject;
  /** `complete`: the reply is whole, though its usage may follow. `over`: nothing more will come. */
  readonly progress: "open" | "complete" | "over";
  usage(): Usage | undefined;
  result(): EventResult;
}

export interface EventResult extends Pick<ModelOutcome, "calls" | "reasoningDetails"> {
  /** Absent for an ordinary end. */
  ending?: "max-tokens" | "content-filter" | "error" | "paused";
  /** The response ended properly, but a call in it never did. */
  lacksParts?: boolean;
  /** The reply's items, for an API that takes them back. */
  output?: Omit<VerbatimReply, "prefix">;
  /** They hold nothing but the text and the calls, so they are not worth keeping. */
  isPlain?: boolean;
  notices?: Notice[];
  modelId?: string;
  /** For an API with which a request can go on from a stored reply. */
  responseId?: string;
  /** Epoch seconds. */
  createdAt?: number;
}
