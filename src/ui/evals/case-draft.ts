import type { ToolDefinition } from "../../agent/tool.ts";
import type { Case, ExpectedCall } from "../../evals/suite.ts";
import { FailureError, isJsonObject, parseJson, sortedJson, toolKey } from "../../worker/client.ts";
import { t } from "../i18n/index.ts";

export interface ToolAddress {
  name: string;
  server?: string;
}

export interface OfferedTool {
  address: ToolAddress;
  parameters: string[];
}

/** A regular expression that one argument has to match. */
export interface ValuePattern {
  parameter: string;
  pattern: string;
}

export interface CallDraft extends ToolAddress {
  argumentsText: string;
  /** They take the place of those arguments. */
  patterns?: ValuePattern[];
  /** For a tool that `base` has no result of. */
  resultText?: string;
}

/** A case while it is edited: what the form does not show stays in `base`. */
export interface CaseDraft {
  base: Case;
  id: string;
  question: string;
  /** Undefined when any calls will do. */
  calls?: CallDraft[];
  /** A text a line. */
  contains: string;
  /** Each of these is as in `base` until it is edited. */
  lacks?: string;
  ordered?: boolean;
  forbidden?: string[];
}

function questionIndex({ messages }: Case): number {
  return messages.findLastIndex(({ role }) => role === "user");
}

export function draftOf(base: Case): CaseDraft {
  return {
    base,
    id: base.id,
    question: base.messages[questionIndex(base)]?.content ?? "",
    calls: base.expect.calls?.map(callDraftOf),
    contains: base.expect.contains?.join("\n") ?? "",
  };
}

function callDraftOf({ arguments: expected, ...tool }: ExpectedCall): CallDraft {
  const patterns = Object.entries(expected ?? {}).flatMap(([parameter, value]) =>
    isJsonObject(value) && typeof value.$pattern === "string" && Object.keys(value).length === 1
      ? { parameter, pattern: value.$pattern }
      : [],
  );
  const others = Object.entries(expected ?? {}).filter(([name]) => !isMatched(name, patterns));
  return { ...tool, argumentsText: expected ? JSON.stringify(Object.fromEntries(others)) : "", patterns };
}

const ANY_VALUE = { $any: true, $optional: true };
const isMatched = (name: string, patterns: ValuePattern[]) =>
  patterns.some(({ parameter }) => parameter === name);

/** An argument that a case does not list fails it. So one that was free, or has lost its pattern, is listed as free. */
export function withPatterns(call: CallDraft, patterns: ValuePattern[], parameters: string[]): CallDraft {
  const written = parseJson(call.argumentsText.trim() || "{}");
  if (!isJsonObject(written)) return { ...call, patterns };
  const free = call.argumentsText.trim()
    ? (call.patterns ?? []).map(({ parameter }) => parameter)
    : parameters;
  const listed = Object.entries({
    ...Object.fromEntries(free.map((name) => [name, ANY_VALUE])),
    ...written,
  }).filter(([name, value]) => !isMatched(name, patterns) || sortedJson(value) !== sortedJson(ANY_VALUE));
  return { ...call, patterns, argumentsText: JSON.stringify(Object.fromEntries(listed)) };
}

export const lacksOf = ({ base, lacks }: CaseDraft) => lacks ?? base.expect.lacks?.join("\n") ?? "";
export const forbiddenOf = ({ base, forbidden }: CaseDraft) => forbidden ?? base.expect.forbidden ?? [];
export const isOrdered = ({ base, ordered }: CaseDraft) => ordered ?? base.expect.ordered ?? false;
const judgesAnswer = (draft: CaseDraft) => (draft.contains + lacksOf(draft)).trim() !== "";

/** A text may itself have several lines, so a list that was not edited is kept as it is. */
function textsOf(lines: string, before: string[] = []): string[] {
  return lines === before.join("\n") ? before : lines.split("\n").filter((line) => line.trim());
}

/** Whether the model has to be given a result of this call, and the case has none. */
export function lacksResult(draft: CaseDraft, call: ToolAddress): boolean {
  return judgesAnswer(draft) && !draft.base.results?.some((result) => toolKey(result) === toolKey(call));
}

/** Throws if some arguments are no JSON object. */
export function caseOfDraft(draft: CaseDraft): Case {
  const { base, id, question, calls, contains } = draft;
  const asked = questionIndex(base);
  const texts = textsOf(contains, base.expect.contains);
  const lacks = textsOf(lacksOf(draft), base.expect.lacks);
  const forbidden = forbiddenOf(draft);
  const expected = calls?.map(({ argumentsText, patterns = [], resultText: _result, ...tool }) => {
    const matched = Object.fromEntries(
      patterns.map(({ parameter, pattern }) => [parameter, { $pattern: pattern }]),
    );
    const written = parseJson(argumentsText.trim() || (patterns.length > 0 ? "{}" : ""));
    if (isJsonObject(written)) return { ...tool, arguments: { ...written, ...matched } };
    if (argumentsText.trim() === "") return tool;
    throw new FailureError({
      code: "bad-suite",
      message: t`The arguments of ${toolKey(tool)} are not a JSON object.`,
      remedy: t`Correct them, or leave them empty to accept any.`,
    });
  });
  const added = (calls ?? [])
    .filter((call) => lacksResult(draft, call))
    .map(({ argumentsText: _arguments, patterns: _patterns, resultText = "", ...tool }) => ({
      ...tool,
      output: resultText,
    }));
  return {
    ...base,
    ...(added.length > 0 && { results: [...(base.results ?? []), ...added] }),
    id: id.trim(),
    messages: base.messages.map((message, index) =>
      index === asked ? { ...message, content: question } : message,
    ),
    expect: {
      ...(expected ? { calls: expected } : base.expect.anyCall && { anyCall: true }),
      ...(expected && isOrdered(draft) && { ordered: true }),
      ...(forbidden.length > 0 && { forbidden }),
      ...(texts.length > 0 && { contains: texts }),
      ...(lacks.length > 0 && { lacks }),
    },
  };
}

/** What the form can say in its own words, where the reader of cases would speak of JSON. */
export function requireFilledIn(draft: CaseDraft): void {
  const { base, id, question, calls } = draft;
  const refuse = (message: string, remedy: string) =>
    new FailureError({ code: "bad-suite", message, remedy });
  if (!id.trim()) throw refuse(t`The case has no id.`, t`Enter one that no other case of the suite has.`);
  const asked = base.messages[questionIndex(base)];
  if (asked && !asked.images?.length && !question.trim())
    throw refuse(t`The case has no question.`, t`Enter what the model is asked.`);
  if (!calls && !base.expect.anyCall && !judgesAnswer(draft) && forbiddenOf(draft).length === 0)
    throw refuse(
      t`The case expects nothing, so every reply would pass.`,
      t`Check the calls, or enter a text that the answer must contain.`,
    );
}

export function offeredTools({ tools }: Case, shared: readonly ToolDefinition[]): OfferedTool[] {
  const offered = tools?.flatMap((entry) =>
    typeof entry === "string" ? shared.filter((tool) => toolKey(tool) === entry) : [entry],
  );
  return (offered ?? shared).map(({ name, server, inputSchema: { properties } }) => ({
    address: { name, ...(server && { server }) },
    parameters: isJsonObject(properties) ? Object.keys(properties) : [],
  }));
}
