import { asText, objectOf } from "../../agent/fields.ts";
import { say } from "../../agent/say.ts";
import { type CapturedMessage, emptyMessage, holdsSomething } from "../capture/captured-message.ts";
import { decoded } from "../capture/find-lists.ts";
import { fingerprint } from "../capture/same-message.ts";
import type { Thread } from "../capture/thread.ts";
import { Branch, failedWith, timingOf } from "../capture/transcript.ts";
import { readModelCall, type Step, type TracedCall } from "./model-call.ts";

/** A message of a trace, and the messages that have been seen to follow it. */
interface Place {
  branch: Branch;
  message?: CapturedMessage;
  next: Map<string, Place>;
  /** Its latest reply, until a later request has repeated it. */
  unrepeated?: Place;
}

/** The conversations in the steps of one or more traces, the longest first. */
export function foldSteps(steps: Step[], omit: (sentence: string) => void): Thread[] {
  const openings = new Map<string, Place>();
  const ends = new Map<Thread, Place>();
  let unread = 0;
  const inOrder = steps.toSorted((a, b) => (a.startedAt ?? 0) - (b.startedAt ?? 0));
  for (const trace of groupedBy(inOrder, ({ traceId }) => traceId).values()) {
    const calls = modelCallsOf(trace);
    unread += calls.unread;
    const answered = new Map<Place, Step>();
    const begun = new Set<Place>();
    let previous: Place | undefined;
    for (const call of calls.read) {
      const { history, step } = call;
      const key = fingerprint(history[0]!);
      const known = openings.get(key);
      // The same question in another trace is another run.
      const isKnown = known && (begun.has(known) || history.some(({ role }) => role === "assistant"));
      const rest = previous && unstored(history, previous);
      const start = rest ? previous! : isKnown ? known : placeAt(new Branch());
      if (!rest) openings.set(key, start);
      begun.add(start);
      previous = addCall(call, (rest ?? history).reduce(follow, start));
      ends.set(previous.branch.thread, previous);
      answered.set(previous, step);
    }
    addLastResults(answered, trace, ends);
  }
  if (unread > 0)
    omit(say`Model calls left out because their messages are cut short or were not understood: ${unread}.`);
  return [...ends.values()].map(({ branch }) => branch.end()).sort((a, b) => b.nodes.length - a.nodes.length);
}

function groupedBy(steps: Step[], keyOf: (step: Step) => unknown): Map<unknown, Step[]> {
  const groups = new Map<unknown, Step[]>();
  for (const step of steps) {
    const group = groups.get(keyOf(step)) ?? [];
    groups.set(keyOf(step), group);
    group.push(step);
  }
  return groups;
}

/** Several nested steps may report one request, and then the innermost counts. With none, any step's messages will do. */
function modelCallsOf(trace: Step[]): { read: TracedCall[]; unread: number } {
  const byId = new Map(trace.map((step) => [step.id, step]));
  const reported = trace.filter(({ kind, input }) => kind === "model" && holdsSomething(decoded(input)));
  const others = trace.filter(({ kind, input }) => kind === "other" && typeof decoded(input) === "object");
  const calls = (reported.length > 0 ? reported : others).flatMap((step) => readModelCall(step) ?? []);
  const wrappers = new Set<Step>();
  for (const { step } of calls) {
    const parent = byId.get(step.parentId);
    if (parent?.kind === "model" && !parent.input) step.usage ??= parent.usage;
    for (
      let outer = parent;
      outer && outer.kind !== "tool" && !wrappers.has(outer);
      outer = byId.get(outer.parentId)
    )
      wrappers.add(outer);
  }
  const readable = new Set(calls.map(({ step }) => step));
  return {
    read: calls.filter(({ step }) => !wrappers.has(step)),
    unread: reported.filter((step) => !readable.has(step) && !wrappers.has(step)).length,
  };
}

/** Where the provider keeps the history, a request begins with the last reply or with its results. Gives what is new in it. */
function unstored(history: CapturedMessage[], { message: reply }: Place): CapturedMessage[] | undefined {
  const [first] = history;
  if (!first || !reply?.calls.length) return undefined;
  if (first.results.length > 0) return history;
  return fingerprint(first) === fingerprint(reply) ? history.slice(1) : undefined;
}

const placeAt = (branch: Branch, message?: CapturedMessage): Place => ({ branch, message, next: new Map() });

function append(place: Place, message: CapturedMessage): Place {
  const next = placeAt(place.branch.fork().add([message]), message);
  place.next.set(fingerprint(message), next);
  return next;
}

function follow(place: Place, message: CapturedMessage): Place {
  const key = fingerprint(message);
  // A framework words a reply differently when it sends it back.
  const isEcho =
    message.role === "assistant" && message.calls.length === place.unrepeated?.message?.calls.length;
  const next = place.next.get(key) ?? (isEcho ? place.unrepeated : undefined) ?? append(place, message);
  place.next.set(key, next);
  if (next === place.unrepeated) place.unrepeated = undefined;
  return next;
}

function addCall({ step, setup, history, answer }: TracedCall, asked: Place): Place {
  const { thread } = asked.branch;
  if (JSON.stringify(setup) !== JSON.stringify(thread.setup)) thread.setup = setup;
  // A step for a whole run may give the whole history as its output.
  const repeats = answer.length > history.length && fingerprint(answer[0]!) === fingerprint(history[0]!);
  const [first = step.error === undefined ? undefined : emptyMessage("assistant"), ...rest] = answer.slice(
    repeats ? history.length : 0,
  );
  if (!first) {
    thread.gaps.unansweredRequests++;
    return asked;
  }
  const reply = {
    ...first,
    createdAt: step.startedAt,
    modelId: step.modelId ?? first.modelId,
    usage: first.usage ?? step.usage,
    outcome: {
      ...timingOf(step.startedAt, step.endedAt),
      ...(step.error !== undefined && failedWith(step.error)),
    },
  };
  asked.unrepeated = append(asked, reply);
  return rest.reduce(append, asked.unrepeated);
}

/** The results that no later request holds are only in the tools' own steps. */
function addLastResults(answered: Map<Place, Step>, trace: Step[], ends: Map<Thread, Place>): void {
  const runs = trace.filter(({ kind, output, error }) => kind === "tool" && (output ?? error) != null);
  const byId = new Map(runs.flatMap((run) => (run.callId ? [[run.callId, run]] : [])));
  const latestFirst = groupedBy(runs.toReversed(), ({ toolName }) => toolName);
  for (const [reply, { startedAt = 0 }] of answered) {
    let place = reply;
    for (const { id, name } of reply.next.size === 0 ? (reply.message?.calls ?? []) : []) {
      const named = latestFirst.get(name) ?? [];
      while ((named.at(-1)?.startedAt ?? Infinity) < startedAt) named.pop();
      const run = byId.get(id ?? "") ?? named.pop();
      if (!run) continue;
      const output = decoded(run.output);
      // LangChain's tools give a message.
      const text = asText(
        (objectOf(output).tool_call_id ? objectOf(output).content : run.output) ?? run.error,
      );
      const results = [{ callId: id, texts: [text], images: [], isError: run.error !== undefined }];
      place = append(place, { ...emptyMessage("user"), results, createdAt: run.endedAt });
    }
    if (ends.get(reply.branch.thread) === reply) ends.set(reply.branch.thread, place);
  }
}
