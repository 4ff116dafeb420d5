import type { Failure } from "../../agent/failure.ts";
import { say } from "../../agent/say.ts";
import type { ApiError } from "../../apis/api-error.ts";
import { ABOUT_SCHEMAS, TAKES_NO_IMAGES } from "../../apis/quirk.ts";
import { urlAt } from "./base-url.ts";
import { exceedsAllowance, isOverflow, limitNamedIn } from "./context-overflow.ts";
import type { Endpoint } from "./endpoint.ts";
import { requestedWaitMs } from "./retry-wait.ts";

export interface Refusal extends ApiError {
  endpoint: Endpoint;
  /** Absent when it was the list of models that was asked for. */
  apiLabel?: string;
  modelId?: string;
  sentTools?: boolean;
}

interface Cause {
  code: string;
  fits(refusal: Refusal): boolean;
  explain(refusal: Refusal): Omit<Failure, "code">;
}

const SPENT =
  /insufficient.?(quota|balance|credit|funds)|credit balance|arrearage|billing.hard.limit|余额不足|欠费/i;
// Gemini says the same of its per-minute limits, but then names a wait.
const PERHAPS_SPENT = /exceeded your current quota|out of credits|quota (is |has been )?(exhausted|used up)/i;
const THROTTLED = /rate.?limit|throttl|too many (requests|tokens)|per min/i;
// DashScope gives its limits per minute the code and the words of spent credit.
const PER_MINUTE = /#(token|rate)-limit|\b[TR]PM\b|per.?minute/i;
const BAD_KEY =
  /(invalid|incorrect|missing).{0,12}api.?key|api.?key.{0,12}(invalid|not valid|expired)|pass a valid api key/i;
const NO_MODEL =
  /model.{0,120}(not.found|not exist|不存在)|(unknown|invalid|no such|not a valid|unsupported) model|模型不存在|no models loaded/i;
const NO_TOOLS = [
  /(not|n't) support\w* (\w+ ){0,2}['"`]?(tools?\b|function.?call|tool.?(call|use))/i,
  /\b(tools?|tool.(use|calls?|calling)|function.call\w*)['"`]? (\w+ ){0,3}(not|un) ?(\w+ )?(supported|enabled|available|allowed)/i,
  /(unsupported|unknown|unrecognized) [\w ]{0,30}:? ?['"`]?tools\b(?![.[])|tools': extra inputs/i,
  /no endpoints found that support tool|enable-auto-tool-choice|requires --jinja/i,
];

/** The first that fits is the cause, so the order matters: throttling can read like an overflow. */
const CAUSES: Cause[] = [
  // It quotes a tool's name and parameters, which may read like any other cause.
  {
    code: "request-refused",
    fits: (refusal) =>
      refusal.sentTools === true &&
      (refusal.status === 400 || refusal.status === 422) &&
      ABOUT_SCHEMAS.test(refusal.searchText) &&
      !isOverflow(refusal),
    explain: explainRequest,
  },
  {
    code: "quota-spent",
    fits: ({ status, searchText, raw }) =>
      status === 402 ||
      (!PER_MINUTE.test(raw) &&
        (SPENT.test(searchText) ||
          (PERHAPS_SPENT.test(searchText) && requestedWaitMs(undefined, raw) === undefined))),
    explain: ({ explanation }) => ({
      message: say`The account's quota or credit is used up: ${explanation}`,
      remedy: say`Waiting will not help. Add credit with the provider, or choose another key or model.`,
    }),
  },
  {
    code: "rate-limited",
    fits: (refusal) =>
      !exceedsAllowance(refusal) &&
      (refusal.status === 429 || (refusal.status !== 413 && THROTTLED.test(refusal.searchText))),
    explain: ({ explanation }) => ({
      message: say`The endpoint is limiting the rate of requests: ${explanation}`,
      remedy: say`Wait a while and retry, or choose another model.`,
    }),
  },
  {
    code: "wrong-key",
    fits: ({ status, searchText }) => status === 401 || BAD_KEY.test(searchText),
    explain: ({ explanation, endpoint: { hasKey, base } }) =>
      hasKey
        ? {
            message: say`The endpoint refused the API key: ${explanation}`,
            remedy: say`Check that the key is whole, still valid, and meant for ${base.host}.`,
          }
        : {
            message: say`The endpoint wants an API key, and none was sent: ${explanation}`,
            remedy: say`Enter a key for ${base.host}.`,
          },
  },
  {
    code: "context-overflow",
    fits: isOverflow,
    explain: (refusal) => ({
      message: say`The request does not fit the model's context: ${refusal.explanation}`,
      remedy: say`Shorten the conversation, switch off some tools, or give the model a larger context.`,
      contextLimit: limitNamedIn(refusal),
    }),
  },
  {
    code: "tools-unsupported",
    fits: ({ sentTools, searchText }) =>
      sentTools === true &&
      !/reasoning.effort/.test(searchText) &&
      NO_TOOLS.some((wording) => wording.test(searchText)),
    explain: ({ explanation }) => ({
      message: say`This model or server does not take function calling: ${explanation}`,
      remedy: say`Switch to XML, which describes the tools in the prompt and works with any model.`,
    }),
  },
  {
    code: "unreadable-call",
    fits: ({ failedGeneration }) => failedGeneration !== undefined,
    explain: ({ explanation, failedGeneration }) => ({
      message: say`The endpoint rejected a call that the model wrote: ${explanation}`,
      remedy: say`Retry, or try the other protocol.`,
      detail: failedGeneration,
    }),
  },
  {
    code: "data-policy",
    fits: ({ searchText }) => /data polic|guardrail restriction/i.test(searchText),
    explain: ({ explanation, modelId = "" }) => ({
      message: say`No provider of "${modelId}" meets your account's data policy: ${explanation}`,
      remedy: say`Change the policy in the account's privacy settings, or choose another model.`,
    }),
  },
  {
    code: "wrong-model",
    fits: ({ modelId, status, searchText, explanation }) =>
      modelId !== undefined &&
      (NO_MODEL.test(searchText) ||
        (status === 404 &&
          /^model: |no (allowed )?(endpoints|providers) (found|are available) for (?!.* support)/i.test(
            explanation,
          ))),
    explain: ({ explanation, modelId = "", endpoint }) => ({
      message: say`The endpoint does not offer the model "${modelId}": ${explanation}`,
      remedy: say`Check the model id, or choose one from the endpoint's list.`,
      ...(endpoint.preset?.id === "ollama" &&
        /^\w[\w./:-]*$/.test(modelId) && { command: `ollama pull ${modelId}` }),
    }),
  },
  {
    code: "images-unsupported",
    fits: ({ searchText }) => TAKES_NO_IMAGES.test(searchText),
    explain: ({ explanation }) => ({
      message: say`This model does not take images: ${explanation}`,
      remedy: say`Choose a vision model, or edit the message to remove the image.`,
    }),
  },
  {
    code: "forbidden",
    fits: ({ status }) => status === 403,
    explain: ({ explanation }) => ({
      message: say`The endpoint denied access: ${explanation}`,
      remedy: say`Check that the API key may use this model, and that the provider serves your region.`,
    }),
  },
  // OpenRouter and OpenAI also answer 404 for something in the request.
  {
    code: "request-refused",
    fits: ({ status, searchText }) =>
      status === 404 && /no endpoints found|item with id|tool_choice/i.test(searchText),
    explain: explainRequest,
  },
  {
    code: "wrong-url",
    // LM Studio answers a wrong path with status 200.
    fits: ({ status, searchText }) =>
      status === 404 || status === 405 || /unexpected endpoint/i.test(searchText),
    explain: ({ explanation, endpoint, apiLabel }) => ({
      message: apiLabel
        ? say`There is no ${apiLabel} API at ${endpoint.name}: ${explanation}`
        : say`There is no OpenAI-compatible API at ${endpoint.name}: ${explanation}`,
      remedy: baseUrlRemedy(endpoint),
    }),
  },
  {
    code: "server-error",
    fits: ({ status }) => status === undefined || status === 408 || status >= 500,
    explain: ({ explanation }) => ({
      message: say`The endpoint failed: ${explanation}`,
      remedy: say`Retry. If it keeps failing, look at the server's log or the provider's status page.`,
    }),
  },
];

/** The message quotes the server, because a library's user may see nothing else. */
export function explainRefusal(refusal: Refusal): Failure {
  const { status, explanation } = refusal;
  const quoted =
    status === undefined ? explanation : explanation ? `${explanation} (HTTP ${status})` : `HTTP ${status}`;
  const { code, explain } = CAUSES.find(({ fits }) => fits(refusal)) ?? {
    code: "request-refused",
    explain: explainRequest,
  };
  return { code, ...explain({ ...refusal, explanation: quoted }) };
}

function explainRequest({ explanation }: Refusal): Omit<Failure, "code"> {
  return {
    message: say`The endpoint refused the request: ${explanation}`,
    remedy: say`Change the setting or switch off the tool that it names. The inspector shows what was sent.`,
  };
}

export function baseUrlRemedy({ base, preset }: Endpoint): string {
  const usual = urlAt(new URL(new URL(preset?.baseUrl ?? "/v1", base).pathname, base));
  if (usual === urlAt(new URL(base.pathname, base)))
    return say`Check the base URL, and which APIs the server has, in its documentation.`;
  return say`Check the base URL. It may be ${usual}.`;
}
