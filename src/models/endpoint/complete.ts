import type { Failure } from "../../agent/failure.ts";
import type { JsonObject } from "../../agent/json.ts";
import type { ModelOutcome, StreamOptions } from "../../agent/model.ts";
import type { ModelRequest } from "../../agent/model-request.ts";
import { say } from "../../agent/say.ts";
import { lastingQuirks, type RequestWriter } from "../../apis/adjust.ts";
import type { WriteContext } from "../../apis/api.ts";
import { type ApiName, APIS } from "../../apis/index.ts";
import { Adjuster, type Approach } from "./adjuster.ts";
import type { Attempt, Target } from "./attempt.ts";
import { pause } from "./retry-wait.ts";
import { attemptWholeReply } from "./whole-reply.ts";

export interface Job {
  request: ModelRequest;
  context: WriteContext;
  writer?: RequestWriter;
  targetFor(api: ApiName, body: JsonObject): Target;
  backoffMs: readonly number[];
}

const LONGEST_WAIT_MS = 60_000;
const PASSING_FAILURES = new Set(["rate-limited", "server-error", "connection-broken"]);

/**
 * Asks until there is a reply or nothing is left to try: it waits out passing failures, and changes what the
 * endpoint refuses. `learnt` is the approach that worked, if it is a new one.
 */
export async function complete(
  job: Job,
  start: Approach,
  options: StreamOptions,
): Promise<{ outcome: ModelOutcome; learnt?: Approach }> {
  const adjuster = new Adjuster(job.request, job.context, start, job.writer);
  const first = adjuster.current;
  if (first.sent.lostReasoning ?? endsWithVerbatimReasoning(job.request)) {
    const message = say`The model's earlier reasoning was left out: it is valid only while the API and all that precedes it are unchanged.`;
    options.onNotice({ code: "reasoning-left-out", message });
  }

  for (let retries = 0; !options.signal.aborted;) {
    const { current } = adjuster;
    const result = await attemptWholeReply(
      job.targetFor(current.api, current.sent.body),
      current.sent,
      options,
    );
    const { outcome } = result;
    const { failure } = outcome;
    if (!failure || result.started) {
      // A change is remembered only once it has helped.
      const helped = current !== first && outcome.finishReason !== "aborted";
      const quirks = lastingQuirks(APIS[current.api], current.quirks);
      const { body, request } = current.sent;
      const constrained =
        job.context.traits.takesGrammar && (Boolean(body.grammar) || request.tools.length > 0);
      return {
        outcome: { ...outcome, ...(constrained && { constrained }) },
        ...(helped && { learnt: { api: current.api, quirks } }),
      };
    }

    const adjusted = adjuster.afterRefusal(result);
    const wait = adjusted ? undefined : waitBeforeRetry(result, job.backoffMs[retries]);
    if (adjusted) options.onNotice(adjusted);
    else if (wait === undefined) return { outcome: adjuster.firstRefusal ?? outcome };
    else if (wait > LONGEST_WAIT_MS) return { outcome: { ...outcome, failure: withLongWait(failure, wait) } };
    else {
      const message = say`Retry ${++retries} of ${job.backoffMs.length} in ${Math.ceil(wait / 1000)} s. ${failure.message}`;
      options.onNotice({ code: "retry", message, until: Date.now() + wait });
      await pause(wait, options.signal);
    }
  }
  return { outcome: { finishReason: "aborted", calls: [] } };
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
