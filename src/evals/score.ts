import { clip } from "../agent/clip.ts";
import type { Failure } from "../agent/failure.ts";
import { type Message, type MistakeKind, partsOf, textOf, type ToolCallPart } from "../agent/message.ts";
import { say } from "../agent/say.ts";
import { calledKey, findTool, type ToolDefinition, toolKey } from "../agent/tool.ts";
import { writtenInput } from "../analysis/turn-record.ts";
import { findMismatch, type Mismatch } from "./match.ts";
import { type Case, type ExpectedCall, isNamed, type Matching } from "./suite.ts";

const EXCERPT_LENGTH = 300;

export type FailureKind =
  | "no-call"
  | "call-as-text"
  | "unexpected-call"
  | "unknown-tool"
  | "wrong-tool"
  | "forbidden-tool"
  | "tool-gone"
  | "wrong-count"
  | "wrong-order"
  | "unreadable-call"
  | Mismatch["kind"]
  | "wrong-answer"
  | "cut-off";

export type Score =
  /** `repaired`: right only because a call was mended. */
  | { outcome: "passed" | "repaired" }
  /** `reply`: how the last one began, as the model wrote it. */
  | ({ outcome: "failed"; reply: string } & Miss)
  /** The endpoint or the engine failed, which says nothing about the model. */
  | { outcome: "error"; failure: Failure };

/** The names of the tool that was wanted and of the one that was chosen in its place. An absent one is no call. */
export interface Confusion {
  expected?: string;
  got?: string;
}

interface Miss {
  kind: FailureKind;
  detail: string;
  confusion?: Confusion;
}

const UNREADABLE: Partial<Record<MistakeKind, FailureKind>> = {
  "cut-off": "cut-off",
  "unknown-tool": "unknown-tool",
  "unreadable-arguments": "unreadable-call",
  "other-dialect": "unreadable-call",
};

const AGAINST_SCHEMA: Partial<Record<MistakeKind, FailureKind>> = {
  "missing-parameter": "missing-parameter",
  "unknown-parameter": "unexpected-parameter",
  "wrong-type": "wrong-type",
  "invalid-value": "wrong-value",
};

/** Judges the replies that a model gave to a case. */
export function score({ expect }: Case, replies: readonly Message[], matching: Matching): Score {
  const failure = replies.at(-1)?.turn?.failure;
  if (failure) return { outcome: "error", failure };
  const calls = replies.flatMap((reply) => partsOf(reply, "tool-call"));
  const miss =
    forbiddenCall(expect, calls) ??
    (expect.anyCall && calls.length === 0 ? missingCall(replies.at(-1)) : undefined) ??
    missInCalls(expect.calls, calls, replies.at(-1), matching) ??
    missInOrder(expect, calls, matching) ??
    missInAnswer(expect, replies.at(-1));
  if (miss) return { outcome: "failed", ...miss, reply: excerptOf(replies.at(-1)) };
  return { outcome: calls.some((call) => call.repairs?.length) ? "repaired" : "passed" };
}

/** No model can pass a case that expects a tool which the server no longer has, so none is asked. */
export function scoreIfToolIsGone({ expect }: Case, tools: readonly ToolDefinition[]): Score | undefined {
  const gone = expect.calls?.find(({ name, server }) => !findTool(tools, { toolName: name, server }));
  if (!gone) return undefined;
  return {
    outcome: "failed",
    kind: "tool-gone",
    detail: say`Expected ${gone.name}, which the server does not have.`,
    reply: "",
  };
}

function excerptOf(reply: Message | undefined): string {
  if (!reply) return "";
  const calls = partsOf(reply, "tool-call").map((call) => `${calledKey(call)} ${writtenInput(call)}`);
  return clip((reply.turn?.rawText ?? [textOf(reply), ...calls].join("\n")).trim(), EXCERPT_LENGTH);
}

export function fits(expected: ExpectedCall, call: ToolCallPart, matching: Matching): boolean {
  return (
    toolKey(expected) === calledKey(call) &&
    !(expected.arguments && findMismatch(expected.arguments, call.input, matching))
  );
}

function missInCalls(
  expected: ExpectedCall[] | undefined,
  calls: ToolCallPart[],
  last: Message | undefined,
  matching: Matching,
): Miss | undefined {
  if (expected?.length === 0) {
    const [call] = calls;
    if (call) {
      const detail = say`Expected no call, got ${call.toolName}.`;
      return { kind: "unexpected-call", detail, confusion: { got: call.toolName } };
    }
    // XML mode would have run it, and the model's choice was the same.
    const written = last?.turn?.notices?.find(({ code }) => code === "call-written-as-text");
    return (
      written && { kind: "unexpected-call", detail: say`It wrote a call as text where no call was expected.` }
    );
  }
  const unreadable = mistakeAmong(calls, UNREADABLE);
  // Some of BFCL's accepted answers break their own schema.
  const invalid = matching === "bfcl" ? undefined : mistakeAmong(calls, AGAINST_SCHEMA);
  if (unreadable || !expected) return unreadable ?? invalid;

  const { missing, spare } = pairUp(expected, calls, matching);
  if (missing.length > 0 && last && partsOf(last, "tool-call").length === 0 && spare.length === 0)
    return missingCall(last, missing[0]);
  const unexpected = calls.find((call) => !expected.some((it) => toolKey(it) === calledKey(call)));
  if (unexpected) return { kind: "wrong-tool", ...inPlaceOf(missing[0], unexpected) };
  const miscount: Miss = {
    kind: "wrong-count",
    detail: say`Calls made: ${calls.length}. Calls expected: ${expected.length}.`,
  };
  if (missing.length === 0 || spare.length === 0) return missing.length === spare.length ? invalid : miscount;

  for (const call of spare) {
    const wanted = missing.find((it) => toolKey(it) === calledKey(call));
    const mismatch = wanted && findMismatch(wanted.arguments, call.input, matching);
    if (mismatch) return mismatch;
  }
  return miscount;
}

function forbiddenCall(
  { forbidden = [], calls: expected = [] }: Case["expect"],
  calls: ToolCallPart[],
): Miss | undefined {
  const call = calls.find(({ toolName: name, server }) =>
    forbidden.some((it) => isNamed({ name, server }, it)),
  );
  const wanted = expected.find((it) => !calls.some((made) => calledKey(made) === toolKey(it)));
  return call && { kind: "forbidden-tool", ...inPlaceOf(wanted, call) };
}

function inPlaceOf(wanted: ExpectedCall | undefined, call: ToolCallPart): Omit<Miss, "kind"> {
  if (!wanted) return { detail: say`It called ${call.toolName}, which was not expected.` };
  const [expected, got] =
    wanted.name === call.toolName ? [toolKey(wanted), calledKey(call)] : [wanted.name, call.toolName];
  return { detail: say`Expected ${expected}, got ${got}.`, confusion: { expected, got } };
}

/** Asked once the calls are known to be the expected ones. */
function missInOrder(
  { ordered, calls: expected = [] }: Case["expect"],
  calls: ToolCallPart[],
  matching: Matching,
): Miss | undefined {
  if (!ordered || expected.every((wanted, at) => calls[at] && fits(wanted, calls[at], matching)))
    return undefined;
  const [wanted, made] = [expected.map(({ name }) => name), calls.map(({ toolName }) => toolName)];
  return {
    kind: "wrong-order",
    detail: say`Expected the order ${wanted.join(" → ")}, got ${made.join(" → ")}.`,
  };
}

function mistakeAmong(calls: ToolCallPart[], kinds: typeof UNREADABLE): Miss | undefined {
  for (const { mistake } of calls) {
    const kind = mistake && kinds[mistake.kind];
    if (kind) return { kind, detail: mistake.message };
  }
  return undefined;
}

function wasCut(reply: Message | undefined): Miss | undefined {
  if (reply?.turn?.finishReason !== "max-tokens") return undefined;
  return { kind: "cut-off", detail: say`The reply was cut off by the token limit.` };
}

function missingCall(reply: Message | undefined, wanted?: ExpectedCall): Miss {
  const written = reply?.turn?.notices?.find(
    ({ code }) => code === "call-not-run" || code === "call-written-as-text",
  );
  if (written) return { kind: "call-as-text", detail: written.message };
  const miss = wanted
    ? { detail: say`Expected ${wanted.name}, got no call.`, confusion: { expected: wanted.name } }
    : { detail: say`It answered without a call.` };
  return wasCut(reply) ?? { kind: "no-call", ...miss };
}

function missInAnswer(
  { contains = [], lacks = [] }: Case["expect"],
  last: Message | undefined,
): Miss | undefined {
  const answer = last ? textOf(last).toLowerCase() : "";
  const present = lacks.find((text) => answer.includes(text.toLowerCase()));
  if (present !== undefined) return { kind: "wrong-answer", detail: say`The answer contains “${present}”.` };
  const absent = contains.find((text) => !answer.includes(text.toLowerCase()));
  // A model that was cut off while thinking has not yet decided against a call.
  if (absent === undefined) return answer ? undefined : wasCut(last);
  return wasCut(last) ?? { kind: "wrong-answer", detail: say`The answer does not contain “${absent}”.` };
}

/** A maximum matching. Taking the first call that fits could use up the only one that fits a stricter pattern. */
function pairUp(expected: ExpectedCall[], calls: ToolCallPart[], matching: Matching) {
  const owners = new Map<ToolCallPart, ExpectedCall>();
  const claim = (wanted: ExpectedCall, tried: Set<ToolCallPart>): boolean =>
    calls.some((call) => {
      if (tried.has(call) || !fits(wanted, call, matching)) return false;
      const owner = owners.get(call);
      if (owner && !claim(owner, tried.add(call))) return false;
      owners.set(call, wanted);
      return true;
    });
  const missing = expected.filter((wanted) => !claim(wanted, new Set()));
  return { missing, spare: calls.filter((call) => !owners.has(call)) };
}
