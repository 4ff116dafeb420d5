import { clip } from "../agent/clip.ts";
import { asText, objectOf } from "../agent/fields.ts";
import {
  isFromUser,
  type Message,
  partsOf,
  textOf,
  type ToolCallPart,
  type ToolResultPart,
} from "../agent/message.ts";
import { outputText } from "../agent/model-text.ts";
import { calledKey } from "../agent/tool.ts";
import type { Exchange, RpcRecord } from "../wire/exchange.ts";
import { type Speed, speedOf } from "./speed.ts";
import { resultOf, resultsAfter, writtenInput } from "./turn-record.ts";

/** A bar of the waterfall. Times are milliseconds since the timeline's start; a capture has none. */
export interface Span extends Speed {
  kind: "request" | "retry" | "approval" | "tool" | "rpc";
  label: string;
  start?: number;
  end?: number;
  failed?: boolean;
  steps: Step[];
}

/** What a span produced: a step of the reason-and-act loop, a JSON-RPC message or an error. */
export interface Step {
  kind: "thought" | "action" | "observation" | "answer" | "sent" | "received" | "error";
  text: string;
}

export interface Timeline {
  /** Absent without a clock. */
  duration?: number;
  turns: { messageId: string; number: number; spans: Span[] }[];
  /** The run's turns that lie too far from the chosen one to be drawn. */
  omittedTurns: number;
}

interface Traffic {
  exchanges: readonly Exchange[];
  rpc: readonly RpcRecord[];
}

const REACH = 20;
const MAX_STEP = 20_000;

/**
 * The turns near the message at `index`, within its run: everything between two messages of the user.
 * An index past the end stands for a turn that is under way.
 */
export function turnsAround(branch: readonly Message[], index: number) {
  const first = branch.findLastIndex((message, at) => at <= index && isFromUser(message));
  const next = branch.findIndex((message, at) => at > index && isFromUser(message));
  const run = branch
    .flatMap((message, at) => (message.role === "assistant" ? [{ message, at }] : []))
    .map((turn, count) => ({ ...turn, number: count + 1 }))
    .filter(({ at }) => at > first && (next < 0 || at < next));
  const chosen = run.filter(({ at }) => at < index).length;
  const shown = run.slice(Math.max(0, chosen - REACH), chosen + REACH + 1);
  return { shown, omitted: run.length - shown.length };
}

export function timelineOf(branch: readonly Message[], index: number, traffic: Traffic): Timeline {
  const { shown, omitted } = turnsAround(branch, index);
  const turns = shown.map(({ message, at, number }) => ({
    messageId: message.id,
    number,
    spans: turnSpans(message, resultsAfter(branch, at), traffic),
  }));
  return { duration: rebase(turns.flatMap((turn) => turn.spans)), turns, omittedTurns: omitted };
}

/** Moves epoch times to the first span's start, and gives the total length. */
function rebase(spans: Span[]): number | undefined {
  const origin = spans.reduce((least, span) => Math.min(least, span.start ?? Infinity), Infinity);
  if (origin === Infinity) return undefined;
  let duration = 0;
  for (const span of spans) {
    if (span.start !== undefined) span.start -= origin;
    if (span.end !== undefined) span.end -= origin;
    duration = Math.max(duration, span.end ?? span.start ?? 0);
  }
  return duration;
}

function turnSpans(message: Message, results: ToolResultPart[], traffic: Traffic): Span[] {
  const own = <Row extends { messageId: string }>(rows: readonly Row[]) =>
    rows.filter((row) => row.messageId === message.id);
  const rpc = own(traffic.rpc);
  return [
    ...requestSpans(message, own(traffic.exchanges)),
    ...partsOf(message, "tool-call").flatMap((call) => [
      ...callSpans(call, resultOf(results, call)),
      ...rpcSpans(rpc.filter((record) => record.toolCallId === call.toolCallId)),
    ]),
  ];
}

function requestSpans(message: Message, exchanges: Exchange[]): Span[] {
  const { turn } = message;
  const label = turn?.model.id ?? "";
  const retried = exchanges.slice(0, -1).flatMap((exchange, i): Span[] => [
    {
      kind: "request",
      label,
      start: exchange.startedAt,
      end: exchange.endedAt,
      failed: true,
      steps: step("error", exchange.failure?.message ?? exchange.response),
    },
    {
      kind: "retry",
      label: asText(exchange.status),
      start: exchange.endedAt,
      end: exchanges[i + 1]!.startedAt,
      steps: [],
    },
  ]);
  const last = exchanges.at(-1);
  const calls = partsOf(message, "tool-call");
  const answered: Span = {
    kind: "request",
    label,
    start: last?.startedAt ?? turn?.timing?.startedAt,
    end: last?.endedAt ?? turn?.timing?.endedAt,
    failed: turn?.failure !== undefined,
    ...speedOf(turn, last),
    steps: [
      ...partsOf(message, "reasoning").flatMap((part) => step("thought", part.text)),
      ...step(calls.length > 0 ? "thought" : "answer", textOf(message)),
      ...calls.flatMap((call) => step("action", `${calledKey(call)} ${writtenInput(call)}`)),
      ...step("error", turn?.failure?.message ?? ""),
    ],
  };
  return [...retried, answered];
}

function callSpans(call: ToolCallPart, result: ToolResultPart | undefined): Span[] {
  if (!result) return [];
  const label = calledKey(call);
  const { askedAt, startedAt, endedAt } = result.timing ?? {};
  const ran: Span = {
    kind: "tool",
    label,
    start: startedAt,
    end: endedAt,
    failed: result.isError,
    steps: step("observation", outputText(result.output)),
  };
  if (askedAt === undefined) return [ran];
  const failed = result.outcome === "denied";
  return [{ kind: "approval", label, start: askedAt, end: startedAt, failed, steps: [] }, ran];
}

/** A request and its response make one span. Each side numbers its own requests, so ids may collide. */
function rpcSpans(records: RpcRecord[]): Span[] {
  const spans: Span[] = [];
  const open = new Map<string, Span>();
  for (const { message, direction, at } of records) {
    const { id, method, error } = objectOf(message);
    const steps = step(direction, JSON.stringify(message, null, 2) ?? "");
    const askedByUs = (direction === "sent") === (method !== undefined);
    const key = `${askedByUs} ${asText(id)}`;
    const request = method === undefined && open.get(key);
    if (request) {
      Object.assign(request, { end: at, failed: error !== undefined, steps: [...request.steps, ...steps] });
      continue;
    }
    const span: Span = { kind: "rpc", label: asText(method ?? id), start: at, end: at, steps };
    spans.push(span);
    if (id !== undefined) open.set(key, span);
  }
  return spans;
}

function step(kind: Step["kind"], text: string): Step[] {
  return text.trim() ? [{ kind, text: clip(text.trim(), MAX_STEP) }] : [];
}
