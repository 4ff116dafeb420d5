import { paragraphs } from "../../agent/model-text.ts";
import type { Prompt } from "../../agent/protocol.ts";
import { findTool, type ToolDefinition } from "../../agent/tool.ts";
import { PLAN_MODE, serverInstructions } from "../wording.ts";
import { describeXmlTool } from "./describe-tool.ts";
import { DEFAULT_XML_TEMPLATE } from "./template.ts";

const MCP_USAGE = `## use_mcp_tool
Calls one of the MCP servers' tools that follow.
<use_mcp_tool>
<server_name>...</server_name>
<tool_name>...</tool_name>
<arguments>{"name": "value"}</arguments>
</use_mcp_tool>`;

export function systemPrompt(prompt: Prompt): string {
  const template = prompt.xmlTemplate?.trim() || DEFAULT_XML_TEMPLATE;
  const sections = { tools: toolsSection(prompt.tools), ending: ending(prompt) };
  return paragraphs(
    prompt.systemPrompt,
    template.replace(/\{\{(tools|ending)\}\}/g, (_, name: keyof typeof sections) => sections[name]),
    // An edited template cannot hide the tools or the mode by accident.
    !template.includes("{{tools}}") && sections.tools,
    !template.includes("{{ending}}") && prompt.mode === "plan" && sections.ending,
    ...serverInstructions(prompt),
    choiceInstruction(prompt),
  );
}

function toolsSection(tools: readonly ToolDefinition[]): string {
  const local = tools.filter((tool) => tool.server === undefined).map(describeXmlTool);
  const remote = tools.filter((tool) => tool.server !== undefined).map(describeXmlTool);
  return paragraphs(...local, remote.length > 0 && MCP_USAGE, ...remote) || "There are none at the moment.";
}

function ending({ mode, tools, requireCompletion }: Prompt): string {
  if (mode === "plan")
    return `${PLAN_MODE} Reply with:\n<plan_mode_respond>\n<response>...</response>\n</plan_mode_respond>`;
  const finishers = tools.filter((tool) => tool.lifecycle?.completesRun).map((tool) => tool.name);
  if (finishers.length > 0) return `When you are done, call ${finishers.join(" or ")}.`;
  const rule = requireCompletion ? "Every reply must hold a call. " : "";
  // The last words are about calling: a small model copies the last form it saw, and would skip the tools.
  return `${rule}After you have received the results, or if no tool fits, answer with:
<attempt_completion>
<result>...</result>
</attempt_completion>
Until then, reply with the call of the tool that the task needs, starting with that tool's tag. Never guess a result.`;
}

function choiceInstruction({ tools, toolChoice }: Prompt): string | undefined {
  if (tools.length === 0 || !toolChoice || toolChoice === "auto") return undefined;
  if (toolChoice === "none") return "Do not call any tool in your next reply.";
  if (toolChoice === "required") return "You must call one of the tools in your next reply.";
  const tool = findTool(tools, { toolName: toolChoice.name, server: toolChoice.server });
  const place = tool?.server === undefined ? "" : ` on the server "${tool.server}"`;
  return tool && `You must call ${tool.name}${place} in your next reply.`;
}
