// What a trace says about one request, which is in the shape of whichever framework made it.
import { asText, objectOf, objectsIn } from "../../agent/fields.ts";
import { isJsonObject, type JsonObject } from "../../agent/json.ts";
import type { Usage } from "../../agent/model.ts";
import { type CapturedMessage, holdsSomething } from "../capture/captured-message.ts";
import { decoded, isMessage, isMessageList, isResponse, listsIn, toolsIn } from "../capture/find-lists.ts";
import { type CapturedSetup, readCapturedRequest } from "../capture/read-request.ts";
import { readCapturedResponse } from "../capture/read-response.ts";
import { readMessages } from "../shapes/index.ts";

/** A span or an observation. */
export interface Step {
  kind: "model" | "tool" | "other";
  traceId: unknown;
  id: unknown;
  parentId: unknown;
  startedAt?: number;
  endedAt?: number;
  /** Each of these four may be JSON in a string. */
  input?: unknown;
  output?: unknown;
  system?: unknown;
  tools?: unknown;
  modelId?: string;
  usage?: Usage;
  /** Present if it failed. */
  error?: string;
  toolName?: string;
  callId?: string;
}

export interface TracedCall {
  step: Step;
  setup: CapturedSetup;
  history: CapturedMessage[];
  /** The reply. A step that stands for a whole run has its results and further replies too. */
  answer: CapturedMessage[];
}

/** Gives `undefined` when the step's input holds no message. */
export function readModelCall(step: Step): TracedCall | undefined {
  const request = requestOf(decoded(step.input));
  if (!request) return undefined;
  const output = decoded(step.output);
  const { setup, history } = readCapturedRequest(request);
  // A Responses answer repeats the request's instructions and tools.
  const { instructions, tools } = objectOf(output);
  const system = decoded(step.system) ?? instructions;
  const beside = readCapturedRequest({ system, tools: toolsIn(step.tools ?? tools), messages: [] }).setup;
  if (history.length === 0) return undefined;
  return {
    step,
    setup: {
      ...setup,
      systemPrompt: setup.systemPrompt || beside.systemPrompt,
      tools: setup.tools.length > 0 ? setup.tools : beside.tools,
    },
    history,
    answer: answerOf(output),
  };
}

function requestOf(input: unknown): JsonObject | undefined {
  // JSON that does not parse was cut short by the tracer.
  if (typeof input === "string")
    return /^\s*(?:\[\s*\{|\{\s*["']|$)/.test(input) ? undefined : { messages: messagesInText(input) };
  const [found] = listsIn(isMessage(input) ? [input] : input);
  // Langfuse's LangChain integration lists the tools among the messages.
  const entries = objectsIn(found?.request.messages);
  const isTool = ({ role, content, tool_call_id }: JsonObject) => {
    const tool = objectOf(objectOf(content).function ?? content);
    return (
      role === "tool" &&
      !tool_call_id &&
      tool.name &&
      (tool.parameters ?? tool.input_schema ?? tool.description)
    );
  };
  if (!entries.some(isTool)) return found?.request;
  return {
    messages: entries.filter((entry) => !isTool(entry)),
    tools: entries.filter(isTool).map(({ content }) => content),
  };
}

/** OpenLIT and LangChain write a history as one text, with its speaker before each message. */
function messagesInText(text: string): JsonObject[] {
  const [before, ...pieces] = text.split(/(?:^|\n)(system|user|human|assistant|ai|tool): /i);
  if (before) return [{ role: "user", content: text }];
  return pieces.flatMap((role, at) => (at % 2 ? [] : { role, content: pieces[at + 1] }));
}

function answerOf(output: unknown): CapturedMessage[] {
  if (!holdsSomething(output)) return [];
  if (isMessageList(output) || objectsIn(output).some(isMessage)) return readMessages(objectsIn(output));
  if (isJsonObject(output)) {
    const message = [output, output.message, output.content].find(isMessage);
    if (message) return readMessages([message]);
    const reply = isResponse(output) && readCapturedResponse({ response: asText(output) }, undefined);
    if (reply) return [reply.message];
    const [found] = listsIn(output);
    if (found) return readCapturedRequest(found.request).history;
    if (output.tool_calls) return readMessages([{ ...output, role: "assistant" }]);
  }
  // Plain text, a list of parts, or structured output.
  const isParts = Array.isArray(output) && output.every((part) => objectOf(part).type ?? objectOf(part).text);
  return readMessages([{ role: "assistant", content: isParts ? output : asText(output) }]);
}
