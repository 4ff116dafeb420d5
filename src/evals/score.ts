import { clip } from "../agent/clip.ts";
import type { Failure } from "../agent/failure.ts";
import { type Message, type MistakeKind, partsOf, textOf, type ToolCallPart } from "../agent/message.ts";
import { say } from "../agent/say.ts";
import { calledKey, toolKey } from "../agent/tool.ts";
import { writtenInput } from "../analysis/turn-record.ts";
import { findMismatch, type Mismatch } from "./match.ts";
import type { Case, ExpectedCall, Matching } from "./suite.ts";

const EXCERPT_LENGTH = 300;

export type FailureKind =
  | "no-call"
  | "call-as-text"
  | "unexpected-call"
  | "unknown-tool"
  | "wrong-tool"
  | "wrong-count"
  | "unreadable-call"
  | Mismatch["kind"]
  | "wrong-answer"
  | "cut-off";

export type Score =
  /** `repaired`: right only because a call was mended. */
  | { outcome: "passed" | "repaired" }
  /** `reply`: how the last one began, as the model wrote it. */
  | { outcome: "failed"; kind: FailureKind; detail: string; reply: string }
  /** The endpoint or the engine failed, which says nothing about the model. */
  | { outcome: "error"; failure: Failure };

interface Miss {
  kind: FailureKind;
  detail: string;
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
    (expect.anyCall && calls.length === 0 ? missingCall(replies.at(-1)) : undefined) ??
    missInCalls(expect.calls, calls, replies.at(-1), matching) ??
    missInAnswer(expect, replies.at(-1));
  if (miss) return { outcome: "failed", ...miss, reply: excerptOf(replies.at(-1)) };
  return { outcome: calls.some((call) => call.repairs?.length) ? "repaired" : "passed" };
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
    const [called] = calls.map(calledKey);
    if (called !== undefined)
      return { kind: "unexpected-call", detail: say`It called ${called} where no call was expected.` };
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
  if (unexpected)
    return { kind: "wrong-tool", detail: say`It called ${calledKey(unexpected)}, which was not expected.` };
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
  const detail = wanted
    ? say`It answered without calling ${toolKey(wanted)}.`
    : say`It answered without a call.`;
  return wasCut(reply) ?? { kind: "no-call", detail };
}

function missInAnswer({ contains = [] }: Case["expect"], last: Message | undefined): Miss | undefined {
  const answer = last ? textOf(last).toLowerCase() : "";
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
