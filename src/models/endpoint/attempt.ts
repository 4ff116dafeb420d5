import type { Failure } from "../../agent/failure.ts";
import type { ExchangeLog, ModelOutcome, StreamOptions } from "../../agent/model.ts";
import { say } from "../../agent/say.ts";
import type { AdjustedRequest } from "../../apis/adjust.ts";
import type { Api } from "../../apis/api.ts";
import { readApiError, type ApiError } from "../../apis/api-error.ts";
import { type Fault, ResponseReader, type ResponseResult } from "../../apis/response-reader.ts";
import { urlAt } from "./base-url.ts";
import { isRedirect, sendTo, type Endpoint } from "./endpoint.ts";
import { baseUrlRemedy, explainRefusal } from "./refusal.ts";
import { readBody, Watchdog } from "./response-body.ts";
import { requestedWaitMs } from "./retry-wait.ts";
import { explainDiagnosis, explainUnreachable } from "./unreachable.ts";

export interface Attempt {
  outcome: ModelOutcome;
  /** Whether any delta was passed on. After one, the request cannot be repeated unnoticed. */
  started?: boolean;
  apiError?: ApiError;
  requestedWaitMs?: number;
  reply?: Pick<ResponseResult, "output" | "isPlain" | "paused">;
}

export interface Target {
  endpoint: Endpoint;
  api: Api;
  modelId: string;
  silenceTimeoutMs: number;
}

/** How long a stream may stay open after it has said that it is over. */
const LINGER_MS = 250;

/** Sends one request, reads its answer and records both. */
export async function attempt(
  target: Target,
  sent: AdjustedRequest,
  options: StreamOptions,
): Promise<Attempt> {
  const { endpoint } = target;
  const url = urlAt(endpoint.base, target.api.path);
  const { text } = sent;
  const log = options.record?.({
    url: endpoint.base.search ? endpoint.masker.mask(url) : url,
    headers: { "content-type": "application/json", ...endpoint.maskedHeaders },
    body: text,
  });
  const watchdog = new Watchdog(target.silenceTimeoutMs, options.signal);
  try {
    let result = await sendTo(endpoint, url, watchdog.signal, text).then(
      (response) => readResponse(response, { target, sent, options, watchdog, log }),
      async (error: unknown) =>
        failed(
          watchdog.signal.aborted
            ? silent(target)
            : await explainUnreachable(endpoint, error, options.signal),
        ),
    );
    if (options.signal.aborted) {
      const { failure: _, ...outcome } = result.outcome;
      result = { outcome: { ...outcome, finishReason: "aborted" }, reply: result.reply };
    }
    log?.end(result.outcome.failure);
    return result;
  } finally {
    watchdog.stop();
  }
}

interface Underway {
  target: Target;
  sent: AdjustedRequest;
  options: StreamOptions;
  watchdog: Watchdog;
  log: ExchangeLog | undefined;
}

async function readResponse(
  response: Response,
  { target, sent, options, watchdog, log }: Underway,
): Promise<Attempt> {
  const { endpoint, modelId } = target;
  const { masker } = endpoint;
  const visible = [...response.headers].filter(([name]) => name !== "set-cookie");
  log?.respond(
    response.status,
    Object.fromEntries(visible.map(([name, value]) => [name, masker.mask(value)])),
  );
  if (isRedirect(response)) return failed(explainDiagnosis(endpoint, { kind: "redirect" }));

  const refused = (text: string, status?: number): Attempt => {
    const apiError = readApiError(masker.mask(text), status);
    const failure = explainRefusal({
      ...apiError,
      endpoint,
      modelId,
      apiLabel: target.api.label,
      sentTools: sent.body.tools !== undefined,
    });
    return {
      ...failed(failure),
      apiError,
      requestedWaitMs: requestedWaitMs(response.headers, apiError.raw),
    };
  };

  // A stop can come in the middle of a network chunk; what follows it is recorded but not passed on.
  const reader = new ResponseReader({
    api: target.api,
    tokenLimit: options.sampling.maxTokens,
    onDelta: (delta) => watchdog.isCalledOff || options.onDelta(delta),
  });
  const record = log && masker.pipe((text) => log.receive(text));
  let errorText = "";
  const ending = await readBody(response, watchdog, (text) => {
    record?.push(text);
    if (response.ok) reader.push(text);
    else errorText += text;
    if (reader.done) watchdog.expireIn(LINGER_MS);
  });
  record?.flush();
  if (!response.ok) return refused(errorText, response.status);

  const { fault, notices = [], output, isPlain, paused, ...read } = reader.end();
  const { modelId: _modelId, responseId: _responseId, createdAt: _createdAt, ...outcome } = read;
  const reply = { output, isPlain, paused };
  for (const notice of notices) options.onNotice({ ...notice, message: masker.mask(notice.message) });
  if (!fault) return { outcome, reply };
  const result = fault.kind === "error" ? refused(fault.body) : failed(explainFault(fault, ending, target));
  return {
    ...result,
    reply,
    outcome: { ...outcome, failure: result.outcome.failure },
    started: reader.started,
  };
}

function explainFault(fault: Fault, ending: Awaited<ReturnType<typeof readBody>>, target: Target): Failure {
  const { endpoint } = target;
  if (ending === "silent") return silent(target);
  if (ending === "too-large") {
    return {
      code: "reply-too-large",
      message: say`The answer passed 128 MB and was cut off.`,
      remedy: say`Set a token limit, and check the base URL.`,
    };
  }
  if (fault.kind === "foreign" && ending === "ended") {
    const { explanation } = readApiError(endpoint.masker.mask(fault.body));
    return {
      code: "wrong-url",
      message: fault.body.trimStart().startsWith("<")
        ? say`${endpoint.name} answered with a web page, not with a model's reply.`
        : say`${endpoint.name} answered with something other than a ${target.api.label} reply: ${explanation}`,
      remedy: baseUrlRemedy(endpoint),
    };
  }
  return {
    code: "connection-broken",
    message:
      fault.kind === "damaged"
        ? say`A part of the stream was unreadable, so the reply is incomplete.`
        : say`The connection ended before the reply did, so the reply is incomplete.`,
    remedy: say`Retry.`,
  };
}

function silent({ silenceTimeoutMs }: Target): Failure {
  return {
    code: "timeout",
    message: say`The endpoint sent nothing for ${silenceTimeoutMs / 1000} seconds, so the request timed out.`,
    remedy: say`Retry. If the server is your own, check that it is not stuck or still loading the model.`,
  };
}

function failed(failure: Failure): Attempt {
  return { outcome: { finishReason: "error", calls: [], failure } };
}
