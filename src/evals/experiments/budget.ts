import type { Prices } from "../../agent/settings.ts";
import { estimateTokens } from "../../agent/tokens.ts";
import { completePrices, priceOf } from "../../analysis/price.ts";
import { estimateTrial, USUAL_MAX_TOKENS } from "../run-trial.ts";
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
    let largest = 0;
    for (const order of orders) {
      const first = estimateTrial(order.suite, order.testCase, await ready(order), order.history);
      largest = Math.max(largest, first + laterTokens(order.testCase));
    }
    const inputTokens = requests * (largest + growth);
    const outputTokens = requests * (variant.variant.sampling?.maxTokens ?? USUAL_MAX_TOKENS);
    const prices = completePrices({ ...variant.model.facts?.().prices, ...givenPrices(orders[0]!) });
    const price = priceOf({ estimate: { inputTokens, outputTokens } }, prices);
    budget.inputTokens += inputTokens;
    budget.outputTokens += outputTokens;
    budget.dollars = price && budget.dollars !== undefined ? budget.dollars + price.dollars : undefined;
  }
  return budget;
}

/** What the later requests of a case with several steps carry besides: its calls and their results. */
function laterTokens({ results }: Case): number {
  return results?.length ? estimateTokens(JSON.stringify(results)) : 0;
}
