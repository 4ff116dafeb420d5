import { FailureError } from "../../agent/failure.ts";
import { sortedJson } from "../../agent/json.ts";
import { say } from "../../agent/say.ts";
import type { ModelChoice, Settings } from "../../agent/settings.ts";
import { type Budget, budgetOf } from "../../evals/experiments/budget.ts";
import { capsOf, expensesOfImprove } from "../../evals/experiments/improve/costs.ts";
import { improveWording } from "../../evals/experiments/improve/improve-wording.ts";
import type { Ledger, LedgerOptions } from "../../evals/experiments/ledger.ts";
import {
  expectedTool,
  expensesOfWhy,
  explainMiss,
  missOf,
  WHY_CAP,
} from "../../evals/experiments/why/explain-miss.ts";
import type { ReadyVariant, Variant } from "../../evals/run-trial.ts";
import { turnRequest } from "../../formats/turn-request.ts";
import { variationsOf } from "../../models/endpoint/recorded/variations.ts";
import { isSameFormat, otherFormat } from "../../protocols/catalogue.ts";
import { protocolFor } from "../../protocols/index.ts";
import { followedServers } from "../evals/followed-servers.ts";
import { suiteStore } from "../evals/suite-store.ts";
import type { Host } from "../host.ts";
import { createModel, loadEndpoints } from "../runs/plan-turn.ts";
import type { StoredExperiment, Task } from "./experiment-store.ts";

/** What the user asks for. */
export type Wish =
  | { kind: "why"; conversationId: string; messageId: string; expected: string; model?: ModelChoice }
  | { kind: "improve"; suiteId: string; variant: Variant; writer?: ModelChoice };

/** The prices that the user has entered, and the model that they are for. */
export type GivenPrices = Pick<Settings, "model" | "prices">;

export async function taskOf(host: Host, wish: Wish): Promise<Task> {
  if (wish.kind === "improve") {
    const { suiteId, variant, writer = variant.model } = wish;
    const suite = await followedServers(host).runnable(await suiteStore(host).suite(suiteId));
    return { kind: "improve", suiteId, plan: { suite, variant, writer } };
  }
  const { conversationId, messageId, expected } = wish;
  const conversation = await host.conversations.get(conversationId);
  const turn = turnRequest(await conversation.data(), messageId);
  // The model that missed, unless that was another agent's or the user's own hand.
  const own =
    turn.reply?.turn?.runId !== undefined && turn.settings.model?.kind !== "by-hand"
      ? turn.settings.model
      : undefined;
  const model = wish.model ?? own ?? conversation.header.settings.model;
  const miss = missOf(turn, { expected, model, otherFormat: otherFormat(turn.settings) });
  const { settings, tools, recorded } = turn;
  return {
    kind: "why",
    conversationId,
    messageId,
    miss,
    recordedTurn: recorded && { settings, tools, recorded },
  };
}

/** The model under test, and then the writer if there is one. */
export function modelsOf(task: Task): (ModelChoice | undefined)[] {
  return task.kind === "why" ? [task.miss.model] : [task.plan.variant.model, task.plan.writer];
}

export function subjectOf(task: Task): Pick<StoredExperiment, "title" | "suiteId"> {
  return task.kind === "why"
    ? { title: expectedTool(task.miss).name }
    : { title: task.plan.suite.name, suiteId: task.suiteId };
}

export function usualCapOf(task: Task): number {
  return task.kind === "why" ? WHY_CAP : capsOf(task.plan).usual;
}

/** Throws if the task could not begin. It sends nothing. */
export function budgetOfTask(host: Host, task: Task, cap: number, given?: GivenPrices): Promise<Budget> {
  const expenses = task.kind === "why" ? expensesOfWhy(task.miss, cap) : expensesOfImprove(task.plan, cap);
  return budgetOf(cap, expenses, readyFor(host, task), ({ variant: { model } }) => {
    if (model?.kind !== "endpoint") return { input: 0, output: 0 };
    return sortedJson(model) === sortedJson(given?.model) ? given?.prices : undefined;
  });
}

export function carryOut(task: Task, ledger: Ledger) {
  return task.kind === "why" ? explainMiss(task.miss, ledger) : improveWording(task.plan, ledger);
}

export function readyFor(host: Host, task: Task): LedgerOptions["ready"] {
  const turn = task.kind === "why" ? task.recordedTurn : undefined;
  const prepared = new Map<string, ReturnType<typeof prepare>>();

  async function prepare(
    choice: ModelChoice,
    followsRecord: boolean,
  ): Promise<Pick<ReadyVariant, "model"> & Partial<ReadyVariant>> {
    const model = await createModel(host, choice);
    if (!turn || !followsRecord || choice.kind !== "endpoint") return { model };
    const variations = variationsOf(turn, model.identity, choice.api);
    if (!variations) return { model };
    const endpoints = await host.lazyFeature(loadEndpoints);
    return { protocol: variations.protocol, model: await endpoints.createModel(choice, variations.writer) };
  }

  return async ({ variant, isForWriter }) => {
    const choice = variant.model;
    if (!choice || (choice.kind === "by-hand" && !isForWriter))
      throw new FailureError({
        code: "no-model",
        message: say`An experiment needs a model that can be asked dozens of times.`,
        remedy: say`Choose one behind an endpoint or in this browser.`,
      });
    const followsRecord = turn !== undefined && isSameFormat(variant, turn.settings);
    const key = sortedJson([choice, followsRecord]);
    if (!prepared.has(key)) prepared.set(key, prepare(choice, followsRecord));
    return { variant, protocol: protocolFor(variant), ...(await prepared.get(key)!) };
  };
}
