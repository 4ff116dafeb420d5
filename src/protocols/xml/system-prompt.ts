import { paragraphs } from "../../agent/model-text.ts";
import type { Prompt } from "../../agent/protocol.ts";
import { findTool, type ToolDefinition } from "../../agent/tool.ts";
import { WRITTEN_DIALECTS } from "../dialects/all.ts";
import type { WrittenDialect } from "../dialects/dialect.ts";
import { PLAN_MODE, serverInstructions } from "../wording.ts";
import type { Vocabulary } from "./vocabulary.ts";

/** No closing tag is on offer until one is needed: a small model would put every reply in it. */
export function plainEnding(dialect: WrittenDialect): string {
  return dialect.plainEnding ?? "If none of these tools fits the request, say so or answer in plain text.";
}

export function systemPrompt(prompt: Prompt, dialect: WrittenDialect, vocabulary: Vocabulary): string {
  // Without tools, instructions for calling them would only tempt the model.
  const template = prompt.xmlTemplate?.trim() || (prompt.tools.length > 0 ? dialect.template : "{{ending}}");
  const sections = { tools: describeTools(dialect, vocabulary), ending: ending(prompt, dialect) };
  return paragraphs(
    prompt.systemPrompt,
    fillTemplate(template, sections),
    // An edited template cannot hide the tools or the mode by accident.
    !template.includes("{{tools}}") && prompt.tools.length > 0 && sections.tools,
    !template.includes("{{ending}}") && prompt.mode === "plan" && sections.ending,
    ...serverInstructions(prompt),
    choiceInstruction(prompt, dialect, vocabulary),
  );
}

export function fillTemplate(template: string, sections: { tools: string; ending: string }): string {
  return template.replace(/\{\{(tools|ending)\}\}/g, (_, name: keyof typeof sections) => sections[name]);
}

export function describeTools(dialect: WrittenDialect, vocabulary: Vocabulary): string {
  const described = vocabulary.tools.map((tool) => dialect.describeTool(tool, vocabulary));
  return described.join(dialect.toolSeparator) || "There are none at the moment.";
}

function ending({ mode, tools, requireCompletion }: Prompt, dialect: WrittenDialect): string {
  const finishers = tools.filter((tool) => tool.lifecycle?.completesRun).map((tool) => tool.name);
  const byCall = finishers.length > 0 && `When you are done, call ${finishers.join(" or ")}.`;
  if (mode === "plan")
    return `${PLAN_MODE} ${(requireCompletion && byCall) || "Write the plan between <plan_mode_respond><response> and </response></plan_mode_respond>."}`;
  if (byCall) return byCall;
  // The last words are about calling, since a small model follows what it read last.
  if (requireCompletion)
    return "Every reply must hold a call. When you have the results, or if no tool fits, write your answer between <attempt_completion><result> and </result></attempt_completion>. Until then, call the tool that the task needs.";
  return tools.length > 0 ? plainEnding(dialect) : "";
}

export function chosenTool({ tools, toolChoice }: Prompt): ToolDefinition | undefined {
  if (typeof toolChoice !== "object") return undefined;
  return findTool(tools, { toolName: toolChoice.name, server: toolChoice.server });
}

function choiceInstruction(
  prompt: Prompt,
  dialect: WrittenDialect,
  vocabulary: Vocabulary,
): string | undefined {
  const { tools, toolChoice } = prompt;
  if (tools.length === 0 || !toolChoice || toolChoice === "auto") return undefined;
  if (toolChoice === "none") return "Do not call any tool in your next reply.";
  if (toolChoice === "required") return "You must call one of the tools in your next reply.";
  const tool = chosenTool(prompt);
  return tool && `You must call ${dialect.nameOf(tool, vocabulary)} in your next reply.`;
}

/** Takes apart a recorded system message that one of our own templates made. */
export function readSystemPrompt(
  text: string,
): { systemPrompt: string; dialect: string; tools: ToolDefinition[] } | undefined {
  for (const dialect of WRITTEN_DIALECTS) {
    const [before = "", after = ""] = dialect.template.split(/\{\{(?:tools|ending)\}\}/);
    const start = text.indexOf(before);
    const end = start < 0 ? -1 : text.lastIndexOf(after);
    if (end <= start) continue;
    const tools = dialect.readTools(text.slice(start + before.length, end));
    return { systemPrompt: text.slice(0, start).trim(), dialect: dialect.name, tools };
  }
  return undefined;
}
