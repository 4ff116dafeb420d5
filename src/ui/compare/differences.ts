import type { Message, ToolCallPart } from "../../agent/message.ts";
import { isJsonObject, partsOf, sortedJson, textOf } from "../../worker/client.ts";

type ColumnMessages = readonly Message[];

interface CallDifference {
  /** `tool`: some other column never called it. `arguments`: some other column called it differently. */
  kind: "tool" | "arguments";
  parameters: string[];
}

function callsOf(messages: ColumnMessages): ToolCallPart[] {
  return messages.flatMap((message) => partsOf(message, "tool-call"));
}

function differingParameters({ input: own }: ToolCallPart, { input: other }: ToolCallPart): string[] {
  const [left, right] = [isJsonObject(own) ? own : {}, isJsonObject(other) ? other : {}];
  return Object.keys({ ...left, ...right }).filter(
    (name) => sortedJson(left[name]) !== sortedJson(right[name]),
  );
}

/** How a call differs from the nearest one in each of the other columns. */
export function callDifference(
  call: ToolCallPart,
  others: readonly ColumnMessages[],
): CallDifference | undefined {
  const nearest = others.map(
    (messages) =>
      callsOf(messages)
        .filter(({ toolName, server }) => toolName === call.toolName && server === call.server)
        .map((other) => differingParameters(call, other))
        .sort((a, b) => a.length - b.length)[0],
  );
  const parameters = [...new Set(nearest.flatMap((names) => names ?? []))];
  if (nearest.includes(undefined)) return { kind: "tool", parameters };
  return parameters.length > 0 ? { kind: "arguments", parameters } : undefined;
}

export function agreementOf(columns: readonly ColumnMessages[]): { calls: boolean; answer: boolean } {
  const agree = (read: (messages: ColumnMessages) => unknown) =>
    new Set(columns.map((messages) => sortedJson(read(messages)))).size === 1;
  return {
    calls: agree((messages) =>
      callsOf(messages)
        .map(({ server, toolName, input }) => sortedJson([server, toolName, input]))
        .sort(),
    ),
    answer: agree((messages) => messages.slice(-1).map((message) => textOf(message).trim())),
  };
}

/** Time is the model's alone: the wait for an approval or a shared tool is not the variant's doing. */
export function spendingOf(messages: ColumnMessages) {
  const turns = messages.flatMap(({ turn }) => turn ?? []);
  const sum = (read: (turn: (typeof turns)[number]) => number | undefined) =>
    turns.reduce((total, turn) => total + (read(turn) ?? 0), 0);
  return {
    turns: turns.length,
    inputTokens: sum(({ usage, estimate }) => (usage ?? estimate)?.inputTokens),
    outputTokens: sum(({ usage, estimate }) => (usage ?? estimate)?.outputTokens),
    ms: sum(({ timing }) => timing && timing.endedAt - timing.startedAt),
    estimated: turns.some(({ usage }) => !usage),
  };
}
