import { objectOf } from "../../agent/fields.ts";
import { say } from "../../agent/say.ts";
import type { Change } from "../quirk.ts";

/** In the order in which they are tried. */
export const QUIRKS: Record<string, Change> = {
  // OpenAI gives summaries only to organisations that it has verified.
  "no-summary": {
    when: [/reasoning.summar/i],
    onBody: (body) =>
      body.reasoning ? { ...body, reasoning: { ...objectOf(body.reasoning), summary: undefined } } : body,
    description: say`No summary of the reasoning is asked for.`,
  },
  // Extra JSON that was written for Chat Completions.
  "moved-effort": {
    when: [/\breasoning_effort\b/],
    onBody: ({ reasoning_effort: effort, ...body }) =>
      effort ? { ...body, reasoning: { ...objectOf(body.reasoning), effort } } : body,
    description: say`reasoning_effort is sent as reasoning.effort.`,
  },
};
