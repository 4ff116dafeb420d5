import { objectOf } from "../agent/fields.ts";
import { newToolCallId } from "../agent/id.ts";
import {
  createMessage,
  type Message,
  type Part,
  partsOf,
  textOf,
  type ToolCallPart,
  type ToolResultPart,
} from "../agent/message.ts";
import { modelText, paragraphs } from "../agent/model-text.ts";
import { definitionOf, toolKey } from "../agent/tool.ts";
import { callsInProse } from "../analysis/findings/rules/written-call.ts";
import { resultOf, resultsAfter, type TurnRecord } from "../analysis/turn-record.ts";
import type { AnsweredCall, Case, ExpectedCall } from "./suite.ts";

/** A case's messages as a history. */
export function historyOf({ messages }: Case): Message[] {
  return messages.flatMap(({ role, content, images = [], calls = [] }) => {
    const answered = calls.map((call) => ({
      ...call,
      ids: { toolCallId: newToolCallId(), toolName: call.name },
    }));
    const parts: Part[] = [
      ...(content ? [{ type: "text" as const, text: content }] : []),
      ...images.map((image) => ({ type: "image" as const, ...image })),
      ...answered.map(({ ids, server, arguments: input = {} }) => ({
        type: "tool-call" as const,
        ...ids,
        input,
        ...(server && { server }),
      })),
    ];
    const results = answered.map(({ ids, output, isError = false }) =>
      createMessage("tool", [{ type: "tool-result", ...ids, output, isError }]),
    );
    return [createMessage(role, parts), ...results];
  });
}

/** A case that asks for a turn again, and expects the calls that it made, or wrote as text. They get the results that they got. */
export function caseOf(id: string, turn: TurnRecord): Case {
  const { history, message, setup } = turn;
  // A tool's only result answers any arguments, so that it still fits when the expected ones are changed.
  const results = answeredCalls(message, turn.results).map(({ arguments: input, ...result }, _, all) =>
    all.filter((other) => toolKey(other) === toolKey(result)).length > 1
      ? { ...result, arguments: input }
      : result,
  );
  const systemPrompt = setup?.settings.systemPrompt;
  return {
    id,
    expect: { calls: [...partsOf(message, "tool-call"), ...callsInProse(turn)].map(writtenCall) },
    ...(results.length > 0 && { results }),
    messages: history.flatMap((_, index) => caseMessage(history, index) ?? []),
    ...(systemPrompt && { systemPrompt }),
    tools: setup?.tools.map(definitionOf) ?? [],
  };
}

function writtenCall({ toolName, server, input }: ToolCallPart): ExpectedCall {
  return { name: toolName, ...(server && { server }), arguments: objectOf(input) };
}

function caseMessage(history: readonly Message[], index: number): Case["messages"][number] | undefined {
  const message = history[index]!;
  if (message.role === "tool") return undefined;
  const files = partsOf(message, "file").map(({ name, text }) => `${name}:\n${text}`);
  const content = paragraphs(textOf(message), ...files);
  const images = partsOf(message, "image").map(({ mediaType, data }) => ({ mediaType, data }));
  const calls = answeredCalls(message, resultsAfter(history, index));
  if (!content && images.length + calls.length === 0) return undefined;
  return {
    role: message.role,
    content,
    ...(images.length > 0 && { images }),
    ...(calls.length > 0 && { calls }),
  };
}

function answeredCalls(reply: Message, results: ToolResultPart[]): AnsweredCall[] {
  return partsOf(reply, "tool-call").flatMap((call) => {
    const result = resultOf(results, call);
    return result
      ? { ...writtenCall(call), output: modelText(result), ...(result.isError && { isError: true }) }
      : [];
  });
}
