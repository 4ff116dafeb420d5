import { breakdownOf, rememberingCount } from "../../analysis/breakdown.ts";
import { type Price, priceOf, totalPrice } from "../../analysis/price.ts";
import { isForeign } from "../../analysis/turn-record.ts";
import { layOut } from "../../apis/index.ts";
import type { PriceList } from "./price-list.ts";
import { renderRequest, type TurnReader } from "./turn-reader.ts";
import type { CostView, TurnCost } from "./views.ts";

/** Each breakdown reads a whole request, so all of them would cost the square of the history. */
const REACH = 15;

export async function costView(
  reader: TurnReader,
  messageId: string,
  pricesOf: PriceList,
): Promise<CostView> {
  const { branch, index } = reader.locate(messageId);
  const replies = branch.filter(({ role }) => role === "assistant");
  const chosen = branch.slice(0, index).filter(({ role }) => role === "assistant").length;
  const count = rememberingCount();
  const turns: TurnCost[] = [];
  const prices: Price[] = [];
  const total: CostView["total"] = { inputTokens: 0, outputTokens: 0, estimated: false };

  for (const [at, message] of replies.entries()) {
    const { turn } = message;
    const record = Math.abs(at - chosen) <= REACH ? await reader.record(message.id) : undefined;
    const origin = { setup: record?.setup, foreign: isForeign(message) && record?.sent !== undefined };
    const sent = record && (record.sent ?? layOut(renderRequest(record).request));
    const breakdown = sent && breakdownOf(sent, origin, turn?.usage?.inputTokens, count);
    const spent = turn?.usage ?? turn?.estimate;
    const tokens = breakdown?.total ?? spent?.inputTokens ?? 0;
    turns.push({
      messageId: message.id,
      number: at + 1,
      tokens,
      reported: Boolean(turn?.usage?.inputTokens),
      contextLimit: turn?.contextLimit ?? reader.conversation.header.settings.contextLimit,
      compacted: turn?.compaction !== undefined,
      breakdown,
      rendered: record !== undefined && !record.sent,
    });

    if (!turn || !spent || (turn.failure && !turn.usage)) continue;
    total.inputTokens += spent.inputTokens;
    total.outputTokens += spent.outputTokens;
    for (const detail of ["cacheReadTokens", "cacheWriteTokens", "reasoningTokens"] as const) {
      const part = turn.usage?.[detail];
      if (part !== undefined) total[detail] = (total[detail] ?? 0) + part;
    }
    total.estimated ||= !turn.usage;
    const price = priceOf(turn, await pricesOf(turn));
    if (price) prices.push(price);
  }
  return { turns, total: { ...total, price: totalPrice(prices) } };
}
