import { partsOf } from "../../../agent/message.ts";
import { say } from "../../../agent/say.ts";
import { toolKey } from "../../../agent/tool.ts";
import { toolAliases } from "../../../protocols/tool-names.ts";
import { promptTokens } from "../../breakdown.ts";
import { findMention, quote, quotePhrase } from "../evidence.ts";
import type { Rule } from "../finding.ts";
import { CHOOSE_MODEL, offer, USE_XML } from "../fixes.ts";

// Rules about tools that did not reach the model as they were defined.

const TEMPLATE_FIXES = [USE_XML, CHOOSE_MODEL];

export const droppedTools: Rule = ({ message, sent, templated }) => {
  if (!sent?.tools.length || sent.toolChoice === "none") return [];

  if (templated !== undefined) {
    // A name alone may come from the history, so the description has to be there too.
    const opening = (description: string) => /[\w ]{8,40}/.exec(description)?.[0] ?? "";
    const kept = sent.tools.some(
      ({ name, description }) => templated.includes(name) && templated.includes(opening(description)),
    );
    if (kept) return [];
    return {
      severity: "error",
      standing: true,
      title: say`The chat template drops the tools`,
      explanation: say`The request has tools, but the prompt that the server makes of it describes none. This model can only learn of them in XML mode, or with another template.`,
      evidence: quote("request", templated),
      fixes: TEMPLATE_FIXES,
    };
  }

  // Only llama-server reports its speed, and its count of the prompt is exact.
  const usage = message.turn?.usage;
  if (usage?.prefillTokensPerSecond === undefined || partsOf(message, "tool-call").length > 0) return [];
  const { text, tools } = promptTokens(sent);
  const rest = text - tools;
  if (tools < rest || usage.inputTokens > rest + tools / 3) return [];
  return {
    severity: "warning",
    standing: true,
    title: say`The chat template probably drops the tools`,
    explanation: say`The tools alone are about ${tools} tokens, but the server counted ${usage.inputTokens} for the whole prompt. The templated prompt, under Request, settles it.`,
    evidence: quotePhrase("usage", `"prompt_tokens": ${usage.inputTokens}`, String(usage.inputTokens)),
    fixes: TEMPLATE_FIXES,
  };
};

/** Most setups withhold something, so only a tool that the user or the model asked for counts. */
export const withheldTool: Rule = (turn) =>
  (turn.setup?.withheld ?? []).flatMap((tool) => {
    const namesake = turn.setup?.tools.some(({ name }) => name === tool.name);
    const called = partsOf(turn.message, "tool-call").some(
      (call) => call.toolName === tool.name && (!namesake || call.server === tool.server),
    );
    const evidence = called ? quote("call", tool.name) : !namesake && findMention(turn, tool.name);
    if (!evidence) return [];
    const hidden = tool.reason === "plan-mode";
    return {
      severity: called ? "error" : "warning",
      title: hidden ? say`Plan mode hid ${tool.name}` : say`The tool ${tool.name} was switched off`,
      explanation: hidden
        ? say`Plan mode offers only read-only tools, so this one was not in the request.`
        : say`It was asked for, but it was not in the request.`,
      evidence,
      fixes: [offer(tool)],
    };
  });

export const renamedTool: Rule = ({ setup, sent }) => {
  const aliases = toolAliases(setup?.tools ?? []);
  const renamed = (sent?.tools ?? []).flatMap((entry) => {
    const tool = aliases.toolOf(entry.name);
    return tool && tool.name !== entry.name ? [{ tool, entry }] : [];
  });
  const [first] = renamed;
  if (!first) return [];
  return {
    severity: "note",
    standing: true,
    title:
      renamed.length === 1
        ? say`The tool ${toolKey(first.tool)} was renamed to ${first.entry.name}`
        : say`${renamed.length} tools were renamed`,
    explanation: say`Providers refuse a function name that is shared, too long, or more than letters, digits, _ and -. A prompt that uses the original name speaks of a tool that the model cannot find.`,
    evidence: quotePhrase("definition", first.entry.json, first.entry.name),
    fixes: [USE_XML],
  };
};
