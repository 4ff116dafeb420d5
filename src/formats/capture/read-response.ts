import type { Failure } from "../../agent/failure.ts";
import { asText, instantOf, numberOf, objectOf, objectsIn, stringOf } from "../../agent/fields.ts";
import { isJsonObject, type JsonObject } from "../../agent/json.ts";
import type { FinishReason } from "../../agent/model.ts";
import { say } from "../../agent/say.ts";
import { parseWithinLimits } from "../limits.ts";
import type { Traffic } from "./capture.ts";
import { type CapturedCall, type CapturedMessage, emptyMessage, readMessage } from "./captured-message.ts";
import { fromAnthropic } from "./from-anthropic.ts";
import { CUT_MARK } from "./literal-builder.ts";
import { linesOf } from "./literals.ts";
import { usageOf } from "./usage-of.ts";

export interface CapturedReply {
  message: CapturedMessage;
  finishReason?: FinishReason;
  failure?: Failure;
  /** The capture holds only a part of what the model said. */
  partial: boolean;
}

const FINISH_REASONS = new Map<unknown, FinishReason>([
  ["length", "max-tokens"],
  ["max_tokens", "max-tokens"],
  ["content_filter", "content-filter"],
]);

/** What a recorded response said. Gives `undefined` when the capture has none. */
export function readResponse({
  response,
  status = 200,
  responseElided = false,
}: Traffic): CapturedReply | undefined {
  const whole = parseWithinLimits(response);
  const events = whole === undefined ? eventsIn(response) : [whole].flat();
  const chunks = objectsIn(events).map(fromAnthropic);
  if (chunks.length === 0 && status < 400) return undefined;

  const message = emptyMessage("assistant");
  const calls = new Map<unknown, CapturedCall>();
  let usage: JsonObject = {};
  let reason: string | undefined;
  let error: unknown = status < 400 ? undefined : response.slice(0, 2000);
  for (const chunk of chunks) {
    const choice = objectsIn(chunk.choices).find(({ index }) => !index) ?? {};
    addDelta(message, calls, [choice.delta, choice.message].find(isJsonObject) ?? {});
    message.modelId ??= stringOf(chunk.model);
    message.createdAt ??= instantOf((numberOf(chunk.created) || NaN) * 1000);
    reason = stringOf(choice.finish_reason) ?? reason;
    const reported = chunk.usage ?? choice.usage ?? objectOf(chunk.x_groq).usage;
    if (isJsonObject(reported) && usageOf(reported))
      usage = chunk.type ? { ...usage, ...reported } : reported;
    if (chunk.error) error = objectOf(chunk.error).message ?? chunk.error;
  }
  message.usage = usageOf(usage);
  if (error !== undefined)
    return { message, finishReason: "error", failure: failureOf(status, error), partial: false };

  const ended = whole !== undefined || reason !== undefined || events.includes(DONE);
  const hasGap = responseElided || events.includes(undefined);
  if (hasGap && message.texts[0] && !message.texts[0].endsWith(CUT_MARK)) message.texts[0] += CUT_MARK;
  return { message, finishReason: FINISH_REASONS.get(reason), partial: hasGap || !ended };
}

const DONE = "[DONE]";

/** Each event's data; `undefined` for one that is cut or damaged. */
function eventsIn(response: string): unknown[] {
  const events: unknown[] = [];
  for (const line of linesOf(response)) {
    const data = line.startsWith("data:") ? line.slice("data:".length).trim() : "";
    if (data) events.push(data === DONE ? DONE : parseWithinLimits(data));
  }
  return events;
}

function addDelta(message: CapturedMessage, calls: Map<unknown, CapturedCall>, delta: JsonObject): void {
  // Most of a large log is deltas of nothing but text.
  const { content, reasoning, reasoning_content, tool_calls, function_call } = delta;
  if (typeof content === "string" && !(reasoning || reasoning_content || tool_calls || function_call)) {
    if (content) message.texts[0] = (message.texts[0] ?? "") + content;
    return;
  }
  const piece = readMessage({ ...delta, role: "assistant" }) ?? message;
  if (piece.texts.length > 0) message.texts[0] = (message.texts[0] ?? "") + piece.texts.join("");
  if (piece.reasoning)
    message.reasoning = { ...piece.reasoning, text: (message.reasoning?.text ?? "") + piece.reasoning.text };
  const fragments = objectsIn(tool_calls);
  for (const [at, fragment] of piece.calls.entries()) {
    // Gemini gives every call the index 0, or none: there a new id or a second name starts a call.
    const index = fragments[at]?.index;
    const call = calls.get(index);
    const isNew =
      fragment.id === undefined
        ? at > 0 && index === undefined
        : fragment.name !== "" && fragment.id !== call?.id;
    if (!call || isNew) {
      calls.set(index, fragment);
      message.calls.push(fragment);
      continue;
    }
    if (fragment.name !== call.name) call.name += fragment.name;
    call.argumentsText += fragment.argumentsText;
  }
}

function failureOf(status: number, error: unknown): Failure {
  return {
    code: "captured-error",
    message:
      status < 400
        ? say`In the capture, the endpoint answered with an error.`
        : say`In the capture, the endpoint answered with status ${status}.`,
    remedy: say`Open the exchange to read the response, or run the turn again with a model of your own.`,
    detail: asText(error) || undefined,
  };
}
