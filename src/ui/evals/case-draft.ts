import type { Case } from "../../evals/suite.ts";
import { FailureError, isJsonObject, parseJson, toolKey } from "../../worker/client.ts";
import { t } from "../i18n/index.ts";

export interface ToolAddress {
  name: string;
  server?: string;
}

/** A case while it is edited: what the form does not show stays in `base`. */
export interface CaseDraft {
  base: Case;
  id: string;
  question: string;
  /** Undefined when any calls will do. */
  calls?: (ToolAddress & {
    argumentsText: string;
    /** For a tool that `base` has no result of. */ resultText?: string;
  })[];
  /** A text a line. */
  contains: string;
}

function questionIndex({ messages }: Case): number {
  return messages.findLastIndex(({ role }) => role === "user");
}

export function draftOf(base: Case): CaseDraft {
  return {
    base,
    id: base.id,
    question: base.messages[questionIndex(base)]?.content ?? "",
    calls: base.expect.calls?.map(({ arguments: pattern, ...tool }) => ({
      ...tool,
      argumentsText: pattern ? JSON.stringify(pattern) : "",
    })),
    contains: base.expect.contains?.join("\n") ?? "",
  };
}

/** Whether the model has to be given a result of this call, and the case has none. */
export function lacksResult({ base, contains }: CaseDraft, call: ToolAddress): boolean {
  return contains.trim() !== "" && !base.results?.some((result) => toolKey(result) === toolKey(call));
}

/** Throws if some arguments are no JSON object. */
export function caseOfDraft(draft: CaseDraft): Case {
  const { base, id, question, calls, contains } = draft;
  const asked = questionIndex(base);
  const texts = contains.split("\n").filter((line) => line.trim());
  const expected = calls?.map(({ argumentsText, resultText: _result, ...tool }) => {
    const pattern = parseJson(argumentsText);
    if (isJsonObject(pattern)) return { ...tool, arguments: pattern };
    if (argumentsText.trim() === "") return tool;
    throw new FailureError({
      code: "bad-suite",
      message: t`The arguments of ${toolKey(tool)} are not a JSON object.`,
      remedy: t`Correct them, or leave them empty to accept any.`,
    });
  });
  const added = (calls ?? [])
    .filter((call) => lacksResult(draft, call))
    .map(({ argumentsText: _arguments, resultText = "", ...tool }) => ({ ...tool, output: resultText }));
  return {
    ...base,
    ...(added.length > 0 && { results: [...(base.results ?? []), ...added] }),
    id: id.trim(),
    messages: base.messages.map((message, index) =>
      index === asked ? { ...message, content: question } : message,
    ),
    expect: {
      ...(expected ? { calls: expected } : base.expect.anyCall && { anyCall: true }),
      ...(texts.length > 0 && { contains: texts }),
    },
  };
}

/** What the form can say in its own words, where the reader of cases would speak of JSON. */
export function requireFilledIn({ base, id, question, calls, contains }: CaseDraft): void {
  const refuse = (message: string, remedy: string) =>
    new FailureError({ code: "bad-suite", message, remedy });
  if (!id.trim()) throw refuse(t`The case has no id.`, t`Enter one that no other case of the suite has.`);
  const asked = base.messages[questionIndex(base)];
  if (asked && !asked.images?.length && !question.trim())
    throw refuse(t`The case has no question.`, t`Enter what the model is asked.`);
  if (!calls && !base.expect.anyCall && !contains.trim())
    throw refuse(
      t`The case expects nothing, so every reply would pass.`,
      t`Check the calls, or enter a text that the answer must contain.`,
    );
}

export function offeredTools({ tools }: Case, shared: readonly ToolAddress[]): ToolAddress[] {
  const offered = tools?.flatMap((entry): ToolAddress[] =>
    typeof entry === "string" ? shared.filter((tool) => toolKey(tool) === entry) : [entry],
  );
  return (offered ?? shared).map(({ name, server }) => ({ name, ...(server && { server }) }));
}
