import { say } from "../../../agent/say.ts";
import { estimateTokens, toolText } from "../../../agent/tokens.ts";
import { type AuditRule, pointAt, pointAtJson } from "../rule.ts";

/** Most tools of the official servers take 100 to 300. */
const MAX_TOKENS = 800;

export const outsizedDefinition: AuditRule =
  () =>
  ({ name, description, schema }) => {
    const tokens = estimateTokens(toolText({ name, description: description.text, parameters: schema }));
    if (tokens <= MAX_TOKENS) return undefined;
    const isWordy = estimateTokens(description.text) > tokens / 2;
    return {
      severity: "warning",
      message: say`The definition takes about ${tokens} tokens of every request.`,
      remedy: isWordy
        ? say`Keep to what a model needs to choose and call it, and move the rest to a resource or its results.`
        : say`Drop rare parameters and long lists of values, or split the tool.`,
      at: isWordy ? pointAt(description) : pointAtJson("inputSchema", schema),
    };
  };
