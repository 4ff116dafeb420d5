import type { Prices } from "../../agent/settings.ts";
import { completePrices, priceOf } from "../../analysis/price.ts";
import { estimateTrial, USUAL_MAX_TOKENS } from "../run-trial.ts";
import type { LedgerOptions, Order } from "./ledger.ts";

/** The most that an experiment can spend. Input tokens are our own count. */
export interface Budget {
  requests: number;
  inputTokens: number;
  outputTokens: number;
  /** Absent unless the prices of all its models are known. */
  dollars?: number;
}

/** Some requests of an experiment, and the largest orders that they could be for. */
export interface Expense {
  requests: number;
  orders: Order[];
}

/** `givenPrices` are the user's, which come before those that an endpoint lists. */
export async function budgetOf(
  expenses: readonly Expense[],
  ready: LedgerOptions["ready"],
  givenPrices: (order: Order) => Partial<Prices> | undefined,
): Promise<Budget> {
  const budget: Budget = { requests: 0, inputTokens: 0, outputTokens: 0, dollars: 0 };
  for (const { requests, orders } of expenses) {
    const variant = await ready(orders[0]!);
    let largest = 0;
    for (const { suite, testCase, history } of orders)
      largest = Math.max(largest, estimateTrial(suite, testCase, variant, history));
    const inputTokens = requests * largest;
    const outputTokens = requests * (variant.variant.sampling?.maxTokens ?? USUAL_MAX_TOKENS);
    const prices = completePrices({ ...variant.model.facts?.().prices, ...givenPrices(orders[0]!) });
    const price = priceOf({ estimate: { inputTokens, outputTokens } }, prices);
    budget.requests += requests;
    budget.inputTokens += inputTokens;
    budget.outputTokens += outputTokens;
    budget.dollars = price && budget.dollars !== undefined ? budget.dollars + price.dollars : undefined;
  }
  return budget;
}
