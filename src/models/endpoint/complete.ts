import type { Failure } from "../../agent/failure.ts";
import type { ModelOutcome, StreamOptions } from "../../agent/model.ts";
import type { ModelRequest } from "../../agent/model-request.ts";
import { say } from "../../agent/say.ts";
import {
  type AdjustedRequest,
  describeQuirk,
  lastingQuirks,
  quirksFor,
  withQuirk,
  writeAdjusted,
} from "../../apis/adjust.ts";
import type { WriteContext } from "../../apis/api.ts";
import { API_NAMES, type ApiName, APIS } from "../../apis/index.ts";
import { type Quirk, SAYS_NOTHING } from "../../apis/quirk.ts";
import { type Attempt, attemptToEnd, type Target } from "./attempt.ts";
import { pause } from "./retry-wait.ts";

/** How a model is asked: through which API, and with which changes. */
export interface Approach {
  api: ApiName;
  quirks: Quirk[];
}

export interface Job {
  request: ModelRequest;
  context: WriteContext;
  targetFor(api: ApiName): Target;
  backoffMs: readonly number[];
}

/** An approach, and the request that it gives. */
interface Try extends Approach {
  sent: AdjustedRequest;
}

const LONGEST_WAIT_MS = 60_000;
const PASSING_FAILURES = new Set(["rate-limited", "server-error", "connection-broken"]);
/** llama-server reports its template's objections with status 500. */
const OBJECTIONS = new Set(["request-refused", "server-error", "images-unsupported"]);
const MOST_ADJUSTMENTS = 20;

/**
 * Asks until there is a reply or nothing is left to try: it waits out passing failures, and changes what the
 * endpoint refuses. `learnt` is the approach that worked, if it is a new one.
 */
export async function complete(
  job: Job,
  start: Approach,
  options: StreamOptions,
): Promise<{ outcome: ModelOutcome; learnt?: Approach }> {
  const adjuster = new Adjuster(job);
  let current = adjuster.prepare(start);
  const first = current;
  if (current.sent.lostReasoning ?? endsWithVerbatimReasoning(job.request)) {
    const message = say`The model's earlier reasoning was left out: it is valid only while the API and all that precedes it are unchanged.`;
    options.onNotice({ code: "reasoning-left-out", message });
  }

  for (let retries = 0; !options.signal.aborted;) {
    const result = await attemptToEnd(job.targetFor(current.api), current.sent, options);
    const { outcome } = result;
    const { failure } = outcome;
    if (!failure || result.started) {
      // A change is remembered only once it has helped.
      const helped = current !== first && outcome.finishReason !== "aborted";
      const quirks = lastingQuirks(APIS[current.api], current.quirks);
      return { outcome, ...(helped && { learnt: { api: current.api, quirks } }) };
    }

    const adjusted = adjuster.after(result, current);
    const wait = adjusted ? undefined : waitBeforeRetry(result, job.backoffMs[retries]);
    if (adjusted) {
      current = adjusted.next;
      const message = say`Retrying with a changed request. ${adjusted.description} The endpoint said: ${result.apiError?.explanation ?? ""}`;
      options.onNotice({ code: "request-adjusted", message });
    } else if (wait === undefined) return { outcome };
    else if (wait > LONGEST_WAIT_MS) return { outcome: { ...outcome, failure: withLongWait(failure, wait) } };
    else {
      const message = say`Retry ${++retries} of ${job.backoffMs.length} in ${Math.ceil(wait / 1000)} s. ${failure.message}`;
      options.onNotice({ code: "retry", message, until: Date.now() + wait });
      await pause(wait, options.signal);
    }
  }
  return { outcome: { finishReason: "aborted", calls: [] } };
}

export function describeApiChange(api: ApiName): string {
  return say`This model is asked through the ${APIS[api].label} API.`;
}

/** Finds what to try after each refusal of one request. It never sends the same bytes twice. */
class Adjuster {
  readonly #job: Job;
  readonly #refused = new Set<string>();
  readonly #triedApis = new Set<ApiName>();
  /** The API that any of the errors so far has asked for. */
  #demanded: ApiName | undefined;

  constructor(job: Job) {
    this.#job = job;
  }

  prepare({ api, quirks }: Approach): Try {
    return { api, quirks, sent: writeAdjusted(APIS[api], this.#job.request, this.#job.context, quirks) };
  }

  after({ outcome, apiError }: Attempt, current: Try): { next: Try; description: string } | undefined {
    if (!apiError || (apiError.status ?? 0) > 500 || this.#refused.size >= MOST_ADJUSTMENTS) return undefined;
    const error = apiError.searchText;
    this.#refused.add(current.sent.text);
    this.#triedApis.add(current.api);
    const code = outcome.failure?.code ?? "";
    if (code !== "rate-limited")
      this.#demanded ??= API_NAMES.find(
        (name) => !this.#triedApis.has(name) && APIS[name].demandedBy?.test(error),
      );
    const objects = OBJECTIONS.has(code) && !(code === "server-error" && SAYS_NOTHING.test(error));
    const quirk = () => (objects ? this.#withNewQuirk(error, current) : undefined);
    // The way to stay on this API would be to overrule the effort that the user chose.
    return this.#job.context.sampling.reasoningEffort
      ? (this.#withNewApi() ?? quirk())
      : (quirk() ?? this.#withNewApi());
  }

  #withNewQuirk(error: string, current: Try) {
    const api = APIS[current.api];
    for (const quirk of quirksFor(api, error, current.sent)) {
      const next = this.prepare({ api: current.api, quirks: withQuirk(api, current.quirks, quirk) });
      if (!this.#refused.has(next.sent.text)) return { next, description: describeQuirk(api, quirk) };
    }
    return undefined;
  }

  #withNewApi() {
    const api = this.#demanded;
    this.#demanded = undefined;
    return api && { next: this.prepare({ api, quirks: [] }), description: describeApiChange(api) };
  }
}

function endsWithVerbatimReasoning({ messages }: ModelRequest): boolean {
  return messages.findLast((message) => message.role === "assistant")?.own?.verbatim?.hasReasoning === true;
}

function waitBeforeRetry({ outcome, apiError, requestedWaitMs }: Attempt, backoff: number | undefined) {
  const code = outcome.failure?.code ?? "";
  if (backoff === undefined || !PASSING_FAILURES.has(code)) return undefined;
  if (code === "server-error" && apiError) {
    // An error inside a stream that names no status is only worth repeating if it says so.
    const passing = apiError.status
      ? apiError.status !== 501
      : /overloaded|server_error|api_error|unavailable/i.test(apiError.searchText);
    if (!passing) return undefined;
  }
  return requestedWaitMs ?? backoff;
}

function withLongWait(failure: Failure, waitMs: number): Failure {
  const minutes = Math.ceil(waitMs / 60_000);
  return {
    ...failure,
    remedy: say`It asks for a wait of ${minutes} minutes. Retry then, or choose another model.`,
  };
}
