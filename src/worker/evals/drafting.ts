import { type Failure, FailureError } from "../../agent/failure.ts";
import { newId } from "../../agent/id.ts";
import { textOf } from "../../agent/message.ts";
import { say } from "../../agent/say.ts";
import type { ModelChoice } from "../../agent/settings.ts";
import type { CaseRow } from "../../evals/case-rows.ts";
import { draftedQuestions } from "../../evals/drafted-questions.ts";
import { type DraftingStep, draftingSteps } from "../../evals/drafting-steps.ts";
import { type Case, questionOf } from "../../evals/suite.ts";
import { FUNCTION_CALLING } from "../../protocols/catalogue.ts";
import { recordedTrial } from "../../evals/recorded-trial.ts";
import { protocolFor } from "../../protocols/index.ts";
import type { Host } from "../host.ts";
import { createModel } from "../runs/plan-turn.ts";
import { openTrial } from "./open-trial.ts";
import type { TrialRecord } from "./run-store.ts";
import { suiteStore } from "./suite-store.ts";

/** Three lines need a tenth of this. The rest is for a model that reasons first. */
const MAX_TOKENS = 1000;

export interface Drafted {
  rows: CaseRow[];
  requestId: string;
  failure?: Failure;
}

/** Has a model draft cases, a request at a time. The model is offered no tool. */
export default function draftingFeature(host: Host) {
  const suites = suiteStore(host);
  const records = host.profile.collection<TrialRecord>("drafting-records");
  const underWay = new Map<string, AbortController>();

  const api = {
    steps: async (suiteId: string) => draftingSteps(await suites.rowTools(suiteId)),

    /** `listed` are the questions that wait to be added. Gives `undefined` if it is stopped. */
    async ask(
      suiteId: string,
      step: DraftingStep,
      choice: ModelChoice,
      listed: string[],
    ): Promise<Drafted | undefined> {
      const controller = new AbortController();
      const { signal } = controller;
      underWay.set(suiteId, controller);
      const [suite, model] = await Promise.all([suites.suite(suiteId), createModel(host, choice)]);
      const variant = {
        protocol: FUNCTION_CALLING,
        model: choice,
        sampling: { maxTokens: MAX_TOKENS },
      } as const;
      const request: Case = {
        id: "draft",
        tools: [],
        messages: step.messages,
        expect: { calls: [] },
      };
      const trial = await recordedTrial(
        suite,
        request,
        { variant, model, protocol: protocolFor(variant) },
        { signal },
      ).catch((thrown: unknown) => (signal.aborted ? undefined : Promise.reject(thrown)));
      if (!trial) return undefined;

      const { score, messages, setup, wire } = trial;
      const requestId = newId();
      await records.put(`${suiteId}/${requestId}`, { messages, setup, wire });
      if (score.outcome === "error") return { rows: [], requestId, failure: score.failure };
      const reply = messages
        .filter(({ turn }) => turn)
        .map(textOf)
        .join("\n");
      const { tool, forbidden } = step;
      const questions = draftedQuestions(reply, step, [...suite.cases.map(questionOf), ...listed]);
      return {
        requestId,
        rows: questions.map((question) => ({ question, tool, forbidden, labelledBy: model.identity.id })),
      };
    },

    stop: (suiteId: string): void => underWay.get(suiteId)?.abort(),

    /** As a conversation, whose id it gives. */
    async openRequest(suiteId: string, requestId: string, title: string): Promise<string> {
      const record = await records.get(`${suiteId}/${requestId}`);
      if (record) return openTrial(host, title, record);
      throw new FailureError({
        code: "eval-not-found",
        message: say`That request is no longer stored.`,
        remedy: say`Draft the cases again.`,
      });
    },

    async forgetRequests(suiteId: string, requestIds: string[]): Promise<void> {
      await Promise.all(requestIds.map((id) => records.delete(`${suiteId}/${id}`)));
    },
  };
  return { api };
}
