import type { Message, Part, ToolResultPart } from "../../agent/message.ts";
import { outputText } from "../../agent/model-text.ts";
import { type Attachment, calledKey } from "../../agent/tool.ts";
import { labelOfFormat } from "../../protocols/catalogue.ts";
import type { ConversationData } from "../conversation.ts";
import { openBranch } from "../open-branch.ts";
import { fenced, plain, safeMarkdown } from "./markdown-text.ts";

/** The open branch, for reading. What tools and files said goes in fences, so that it stays text. */
export function toMarkdown(data: ConversationData): string {
  const { title, settings } = data.conversation;
  const system = settings.systemPrompt ? ["## System", fenced(settings.systemPrompt)] : [];
  const blocks = [`# ${plain(title) || "Conversation"}`, ...system, ...openBranch(data).flatMap(blocksOf)];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

function blocksOf({ role, content, turn, edited }: Message): string[] {
  const parts = content.flatMap(blocksOfPart);
  if (role === "tool" || (parts.length === 0 && !turn)) return parts;
  if (role === "user") return ["## User", ...parts];
  const usage = turn?.usage && `${turn.usage.inputTokens} tokens in, ${turn.usage.outputTokens} out`;
  const facts = turn && [plain(turn.model.id), plain(labelOfFormat(turn)), usage].filter(Boolean).join(" · ");
  const failure = turn?.failure && `**Failed:** ${plain(turn.failure.message)}`;
  return [
    edited ? "## Assistant (edited)" : "## Assistant",
    facts ? `_${facts}_` : "",
    ...parts,
    failure ?? "",
  ];
}

function blocksOfPart(part: Part): string[] {
  switch (part.type) {
    case "text":
      return [safeMarkdown(part.text)];
    case "reasoning":
      return part.text
        ? [`**Reasoning**\n\n${safeMarkdown(part.text)}`.replace(/^/gm, "> ").replace(/^> $/gm, ">")]
        : [];
    case "image":
      return [mention(part)];
    case "file":
      return [`**File** ${plain(part.name)}`, fenced(part.text)];
    case "note":
      return [];
    case "tool-call": {
      const isReadable = part.mistake?.kind !== "unreadable-arguments";
      const input = isReadable
        ? fenced(JSON.stringify(part.input ?? {}, null, 2), "json")
        : fenced(part.rawInput ?? "");
      return [`**Call** ${plain(calledKey(part))}`, input];
    }
    case "tool-result":
      return resultBlocks(part);
  }
}

function resultBlocks({ toolName, output, isError, source, attachments = [] }: ToolResultPart): string[] {
  return [
    `**${isError ? "Error" : "Result"}** ${plain(toolName)}${source ? ` (${source})` : ""}`,
    fenced(outputText(output)),
    ...attachments.map(mention),
  ];
}

function mention(attachment: Attachment): string {
  if (attachment.type === "structured") return "";
  const about = attachment.type === "link" ? attachment.uri : attachment.mediaType;
  return `_Attached: ${plain([attachment.name, about].filter(Boolean).join(", "))}_`;
}
