import { estimateTokens, IMAGE_TOKENS, MESSAGE_OVERHEAD_TOKENS } from "../agent/tokens.ts";
import { toolKey } from "../agent/tool.ts";
import { blockText, isSystem, type SentMessage, type SentPrompt } from "../apis/sent-prompt.ts";
import { toolAliases } from "../protocols/tool-names.ts";
import {
  CATEGORIES,
  type Category,
  type Origin,
  type Passage,
  splitSystemText,
  splitUserText,
} from "./passages.ts";

export interface Share {
  category: Category;
  /** With `tool`: its `toolKey`. */
  tool?: string;
  tokens: number;
}

export interface Breakdown {
  /** In the order of the categories; tools from the largest down. They add up to `total`. */
  shares: Share[];
  /** `reported` if there is one, or else `estimated`. */
  total: number;
  estimated: number;
  reported?: number;
}

type Count = (text: string) => number;

/** Where a prompt's tokens go. With a `reported` total, the estimates are scaled to it. */
export function breakdownOf(
  sent: SentPrompt,
  origin: Origin,
  reported?: number,
  count: Count = estimateTokens,
): Breakdown {
  const sums = new Map<string, Share>();
  const add = ({ category, tool }: Omit<Passage, "text">, tokens: number) => {
    const key = `${category} ${tool ?? ""}`;
    const share = sums.get(key) ?? { category, ...(tool !== undefined && { tool }), tokens: 0 };
    share.tokens += tokens;
    if (tokens > 0) sums.set(key, share);
  };

  const aliases = toolAliases(origin.setup?.tools ?? []);
  for (const { name, json } of sent.tools)
    add({ category: "tool", tool: toolKey(aliases.toolOf(name) ?? { name }) }, count(json));
  for (const message of sent.messages) {
    const passages = passagesOf(message, origin);
    for (const passage of passages) add(passage, count(passage.text));
    const framed = passages.find(({ category }) => category !== "tool");
    add({ category: framed?.category ?? "history" }, MESSAGE_OVERHEAD_TOKENS);
    add({ category: "history" }, imageCount(message) * IMAGE_TOKENS);
  }

  const rank = (share: Share) => CATEGORIES.indexOf(share.category);
  const shares = [...sums.values()].sort((a, b) => rank(a) - rank(b) || b.tokens - a.tokens);
  const estimated = shares.reduce((sum, share) => sum + share.tokens, 0);
  if (!reported || estimated === 0) return { shares, total: estimated, estimated };
  return { shares: scaled(shares, reported / estimated), total: reported, estimated, reported };
}

/** The estimate of all that is text, and of the `tools` list within it. Images vary too much to judge by. */
export function promptTokens(sent: SentPrompt): { text: number; tools: number } {
  const images = sent.messages.reduce((sum, message) => sum + imageCount(message), 0);
  return {
    text: breakdownOf(sent, {}).estimated - images * IMAGE_TOKENS,
    tools: sent.tools.reduce((sum, tool) => sum + estimateTokens(tool.json), 0),
  };
}

/** For a series of requests, which repeat each other's text. */
export function rememberingCount(): Count {
  const known = new Map<string, number>();
  return (text) => {
    const tokens = known.get(text) ?? estimateTokens(text);
    known.set(text, tokens);
    return tokens;
  };
}

function passagesOf(message: SentMessage, origin: Origin): Passage[] {
  const text = message.blocks.flatMap((block) => (block.kind === "image" ? [] : blockText(block))).join("\n");
  if (isSystem(message)) return splitSystemText(text, origin);
  if (message.role === "user") return splitUserText(text);
  return [{ category: message.role === "assistant" ? "history" : "results", text }];
}

function imageCount(message: SentMessage): number {
  return message.blocks.filter((block) => block.kind === "image").length;
}

/** Rounds the running sum and not each share, so that no token is gained or lost. */
function scaled(shares: Share[], factor: number): Share[] {
  let sum = 0;
  return shares.map((share) => {
    const before = Math.round(sum * factor);
    sum += share.tokens;
    return { ...share, tokens: Math.round(sum * factor) - before };
  });
}
