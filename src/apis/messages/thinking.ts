import { asText, objectOf, objectsIn } from "../../agent/fields.ts";
import type { JsonObject } from "../../agent/json.ts";
import type { ReasoningEffort } from "../../agent/settings.ts";

const LEAST_BUDGET = 1024;
const BUDGETS: Record<string, number> = {
  low: 2048,
  medium: 8192,
  high: 16_384,
  xhigh: 24_576,
  max: Infinity,
};

export function thinkingFields(effort: ReasoningEffort | undefined): JsonObject {
  if (effort === undefined) return {};
  if (effort === "none") return { thinking: { type: "disabled" } };
  // Without `display`, a block may hold only its signature.
  return {
    thinking: { type: "adaptive", display: "summarized" },
    output_config: { effort: effort === "minimal" ? "low" : effort },
  };
}

/** For models that take a number of tokens in place of an effort. Where they cannot think, they are not asked to. */
export function withThinkingBudget<Body extends JsonObject>(body: Body): Body {
  if (objectOf(body.thinking).type !== "adaptive") return body;
  const { effort = "high", ...config } = objectOf(body.output_config);
  const thinking = { type: "enabled", budget_tokens: BUDGETS[asText(effort)] ?? LEAST_BUDGET };
  const changed = {
    ...body,
    thinking: isLoopWithoutThinking(objectsIn(body.messages)) ? undefined : thinking,
    output_config: Object.keys(config).length > 0 ? config : undefined,
  };
  return withTokenLimit(changed, Infinity);
}

/** Lowers the token limit to `most`, and a thinking budget with it so that there is room for the answer. */
export function withTokenLimit<Body extends JsonObject>(body: Body, most: number): Body {
  const limited = { ...body, max_tokens: Math.min(Number(body.max_tokens), most) };
  const thinking = objectOf(body.thinking);
  if (thinking.type !== "enabled") return limited;
  const budget = Math.min(Number(thinking.budget_tokens), Math.floor(limited.max_tokens * 0.8));
  return {
    ...limited,
    thinking: budget >= LEAST_BUDGET ? { ...thinking, budget_tokens: budget } : undefined,
  };
}

/** Without its signed blocks, and without a thinking budget where that would need one of them. */
export function withoutThinking(body: JsonObject): JsonObject {
  const isThinking = ({ type }: JsonObject) => asText(type).endsWith("thinking");
  const thinks = ({ content }: JsonObject) => objectsIn(content).some(isThinking);
  if (!objectsIn(body.messages).some(thinks)) return body;
  const messages = objectsIn(body.messages).flatMap<JsonObject>((message) => {
    if (!thinks(message)) return message;
    const content = objectsIn(message.content).filter((block) => !isThinking(block));
    return content.length > 0 ? { ...message, content } : [];
  });
  const isRefused = objectOf(body.thinking).type === "enabled" && isLoopWithoutThinking(messages);
  return { ...body, messages, ...(isRefused && { thinking: undefined }) };
}

/** These models think once, at the start of a series of calls, and refuse to go on with one that lacks it. */
function isLoopWithoutThinking(messages: JsonObject[]): boolean {
  const firstBlock = (message?: JsonObject) => asText(objectsIn(message?.content)[0]?.type);
  const asked = messages.findLastIndex(
    (message) => message.role === "user" && firstBlock(message) !== "tool_result",
  );
  return asked + 1 < messages.length && !firstBlock(messages[asked + 1]).endsWith("thinking");
}
