import type { Prices, Sampling } from "../../agent/settings.ts";
import { estimateTokens } from "../../agent/tokens.ts";
import { completePrices, priceOf } from "../../analysis/price.ts";
import { estimateTrial, mostRequests, USUAL_MAX_TOKENS } from "../run-trial.ts";
import type { Case } from "../suite.ts";
import type { LedgerOptions, Order } from "./ledger.ts";

/** The most that an experiment can spend. Input tokens are our own count. */
export interface Budget {
  requests: number;
  inputTokens: number;
  outputTokens: number;
  /** Absent unless the prices of all its models are known. */
  dollars?: number;
}

/** The most requests to one model, and the largest orders that they could be for. */
export interface Expense {
  requests: number;
  orders: Order[];
  /** Tokens that a request may gain as the experiment goes on. */
  growth?: number;
}

/** `givenPrices` are the user's, which come before those that an endpoint lists. */
export async function budgetOf(
  cap: number,
  expenses: readonly Expense[],
  ready: LedgerOptions["ready"],
  givenPrices: (order: Order) => Partial<Prices> | undefined,
): Promise<Budget> {
  const budget: Budget = { requests: cap, inputTokens: 0, outputTokens: 0, dollars: 0 };
  for (const { requests, orders, growth = 0 } of expenses) {
    const variant = await ready(orders[0]!);
    const maxTokens = tokenLimitOf(variant.variant.sampling);
    let largest = 0;
    for (const order of orders) {
      const first = estimateTrial(order.suite, order.testCase, await ready(order), order.history);
      largest = Math.max(largest, first + laterTokens(order.testCase, maxTokens));
    }
    const inputTokens = requests * (largest + growth);
    const outputTokens = requests * maxTokens;
    const prices = completePrices({ ...variant.model.facts?.().prices, ...givenPrices(orders[0]!) });
    const price = priceOf({ estimate: { inputTokens, outputTokens } }, prices);
    budget.inputTokens += inputTokens;
    budget.outputTokens += outputTokens;
    budget.dollars = price && budget.dollars !== undefined ? budget.dollars + price.dollars : undefined;
  }
  return budget;
}

/** A limit bounds the cost, so every trial has one. To llama.cpp and LM Studio, -1 means none. */
export function tokenLimitOf({ maxTokens = 0 }: Sampling = {}, usual = USUAL_MAX_TOKENS): number {
  return maxTokens > 0 ? maxTokens : usual;
}

/** Each step of a case sends the earlier replies and results again. This is their mean over a trial that takes every step. */
function laterTokens(testCase: Case, maxTokens: number): number {
  const aStep = maxTokens + estimateTokens(JSON.stringify(testCase.results ?? []));
  return Math.ceil((aStep * (mostRequests(testCase) - 1)) / 2);
}
