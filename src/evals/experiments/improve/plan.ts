// What is to be improved, and the requests that are sent for it.
import { reworded } from "../../../agent/reword.ts";
import { say } from "../../../agent/say.ts";
import type { ModelChoice, Settings } from "../../../agent/settings.ts";
import { settingKey, type ToolDefinition, toolKey } from "../../../agent/tool.ts";
import type { RunnableSuite } from "../../follow-server.ts";
import { allToolsOf } from "../../read-suite.ts";
import { USUAL_MAX_TOKENS, type Variant } from "../../run-trial.ts";
import type { Case } from "../../suite.ts";
import { tokenLimitOf } from "../budget.ts";
import type { Order } from "../ledger.ts";
import { type Brief, messagesFor } from "./proposals.ts";

export type Wordings = Settings["tools"];

export interface ImprovePlan {
  suite: RunnableSuite;
  /** What is measured, with the wording to begin from. */
  variant: Variant;
  /** The model that proposes descriptions. */
  writer?: ModelChoice;
}

export function toolsIn({ suite }: ImprovePlan, wordings: Wordings): ToolDefinition[] {
  return allToolsOf(suite).map((tool) => reworded(tool, wordings[settingKey(tool)]));
}

export function orderFor(
  { suite, variant }: ImprovePlan,
  step: string,
  testCase: Case,
  tools: Wordings,
): Order {
  const sampling = { ...variant.sampling, maxTokens: tokenLimitOf(variant.sampling) };
  return { step, key: `${step} ${testCase.id}`, suite, testCase, variant: { ...variant, sampling, tools } };
}

export function writingStep(round: number): string {
  return say`Writing candidate ${round}`;
}

export function writerOrder({ suite, writer }: ImprovePlan, round: number, brief: Brief): Order {
  const step = writingStep(round);
  return {
    step,
    key: `${step} ${toolKey(brief.tool)}`,
    isForWriter: true,
    suite: { ...suite, serverInstructions: undefined },
    testCase: { id: brief.tool.name, tools: [], messages: messagesFor(brief), expect: { calls: [] } },
    // With no tool on offer, function calling adds nothing to the request.
    variant: { protocol: "native", model: writer, sampling: { maxTokens: 2 * USUAL_MAX_TOKENS } },
  };
}
