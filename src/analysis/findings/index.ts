import { gravestFirst } from "../severity.ts";
import type { TurnRecord } from "../turn-record.ts";
import type { Finding, Rule } from "./finding.ts";
import { badArguments } from "./rules/bad-arguments.ts";
import { cappedResult } from "./rules/capped-result.ts";
import { compactedHistory } from "./rules/compacted-history.ts";
import { crowdingTools } from "./rules/crowding-tools.ts";
import { cutOff } from "./rules/cut-off.ts";
import { droppedReasoning } from "./rules/dropped-reasoning.ts";
import { droppedTools } from "./rules/dropped-tools.ts";
import { faultyDefinitions } from "./rules/faulty-definitions.ts";
import { garbledCall } from "./rules/garbled-call.ts";
import { inventedResult } from "./rules/invented-result.ts";
import { renamedTool } from "./rules/renamed-tool.ts";
import { repairedCall } from "./rules/repaired-call.ts";
import { repeatedCall } from "./rules/repeated-call.ts";
import { truncatedPrompt } from "./rules/truncated-prompt.ts";
import { unknownParameter } from "./rules/unknown-parameter.ts";
import { unknownTool } from "./rules/unknown-tool.ts";
import { withheldTool } from "./rules/withheld-tool.ts";
import { writtenCall } from "./rules/written-call.ts";

/** Causes come before their effects. */
const REPLY_RULES = {
  withheldTool,
  cutOff,
  writtenCall,
  garbledCall,
  unknownTool,
  unknownParameter,
  badArguments,
  repairedCall,
  inventedResult,
  repeatedCall,
  truncatedPrompt,
  cappedResult,
  compactedHistory,
} satisfies Record<string, Rule>;

/** Those outside `REPLY_RULES` are about the setup, and their findings are `standing`. */
export const RULES = {
  droppedTools,
  ...REPLY_RULES,
  droppedReasoning,
  faultyDefinitions,
  crowdingTools,
  renamedTool,
} satisfies Record<string, Rule>;

/** What went wrong in a turn, the gravest first. A clean turn gives none. */
export function findingsOf(turn: TurnRecord): Finding[] {
  return gravestFirst(applyRules(RULES, turn));
}

/** Those that take no longer for a turn late in a run than for an early one. */
export function replyFindingsOf(turn: TurnRecord): Finding[] {
  return applyRules(REPLY_RULES, turn);
}

export function applyRules(rules: Record<string, Rule>, turn: TurnRecord): Finding[] {
  return Object.entries(rules).flatMap(([rule, observe]) =>
    [observe(turn)].flat().map((observation) => ({ rule, ...observation })),
  );
}
