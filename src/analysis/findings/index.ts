import type { TurnRecord } from "../turn-record.ts";
import type { Finding, Rule } from "./finding.ts";
import { badArguments, repairedCall, repeatedCall, unknownParameter, unknownTool } from "./rules/calls.ts";
import { outsizedTools, similarNames, undescribedTool } from "./rules/definitions.ts";
import { cappedResult, compactedHistory, cutOff, truncatedPrompt } from "./rules/limits.ts";
import { inventedResult, writtenCall } from "./rules/reply-text.ts";
import { droppedTools, renamedTool, withheldTool } from "./rules/tool-delivery.ts";

/** Causes come before their effects. */
export const RULES = {
  droppedTools,
  withheldTool,
  cutOff,
  writtenCall,
  unknownTool,
  unknownParameter,
  badArguments,
  repairedCall,
  inventedResult,
  repeatedCall,
  truncatedPrompt,
  cappedResult,
  compactedHistory,
  undescribedTool,
  similarNames,
  outsizedTools,
  renamedTool,
} satisfies Record<string, Rule>;

const SEVERITIES = ["error", "warning", "note"];

/** What went wrong in a turn, the gravest first. A clean turn gives none. */
export function findingsOf(turn: TurnRecord): Finding[] {
  return Object.entries(RULES)
    .flatMap(([rule, observe]) => [observe(turn)].flat().map((observation) => ({ rule, ...observation })))
    .sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
}
