import { isJsonObject } from "./json.ts";
import { say } from "./say.ts";

/** Something that went wrong, as plain data: classes survive neither a worker boundary nor storage. */
export interface Failure {
  /** Stable and kebab-case. */
  code: string;
  /** The cause. */
  message: string;
  /** What to do next. */
  remedy: string;
  /** A shell command that is part of the remedy. */
  command?: string;
  /** The other side's own words. */
  detail?: string;
  /** With `context-overflow`: the model's limit in tokens, when the error names it. */
  contextLimit?: number;
}

/** Carries a failure through code that has to throw. */
export class FailureError extends Error {
  readonly failure: Failure;
  readonly code: string;

  constructor(failure: Failure) {
    super(`${failure.message} ${failure.remedy}`);
    this.name = "FailureError";
    this.failure = failure;
    this.code = failure.code;
  }
}

export function describeThrown(thrown: unknown): string {
  if (isJsonObject(thrown) && typeof thrown.message === "string") return thrown.message;
  try {
    return typeof thrown === "object" ? JSON.stringify(thrown) : String(thrown as string);
  } catch {
    return say`A value that cannot be written as text.`;
  }
}

export function toFailure(thrown: unknown): Failure {
  if (thrown instanceof FailureError) return thrown.failure;
  return {
    code: "unexpected",
    message: say`Something unexpected went wrong: ${describeThrown(thrown)}`,
    remedy: say`Try again. If it keeps happening, report it with an exported snapshot.`,
  };
}

/** Something the user should know that did not end the run: a retry, a repair, a cut-off. */
export interface Notice {
  code: string;
  message: string;
  /** For a wait, such as a retry's backoff: when it ends, in epoch milliseconds. */
  until?: number;
}
