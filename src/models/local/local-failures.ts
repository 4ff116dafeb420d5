import { describeThrown, type Failure, type Notice } from "../../agent/failure.ts";
import { say } from "../../agent/say.ts";

export function contextOverflow(contextLimit: number, thrown: unknown): Failure {
  return {
    code: "context-overflow",
    message: say`The conversation does not fit the model's context of ${contextLimit} tokens.`,
    remedy: say`Raise the context size in the model's options, switch off some tools, or start a new conversation.`,
    detail: describeThrown(thrown),
    contextLimit,
  };
}

export function requestRefused(thrown: unknown): Failure {
  return {
    code: "engine-refused",
    message: say`The engine refused this request.`,
    remedy: say`Check the sampling settings, the extra request JSON and the tools' schemas.`,
    detail: describeThrown(thrown),
  };
}

export function loadFailed(modelId: string, detail: string): Failure {
  return {
    code: "load-failed",
    message: say`${modelId} could not be loaded. It may need more memory than is free, or its files may be damaged.`,
    remedy: say`Close other tabs, lower the context size or choose a smaller model. If it still fails, delete it and get it again.`,
    detail,
  };
}

export function engineMissing(thrown: unknown): Failure {
  return {
    code: "engine-missing",
    message: say`The inference engine could not be fetched from this site.`,
    remedy: say`Check the connection to this site, then reload the page.`,
    detail: describeThrown(thrown),
  };
}

export function grammarDropped(): Notice {
  return {
    code: "grammar-dropped",
    message: say`A tool's schema could not be compiled into a grammar, so this reply is not constrained.`,
  };
}
