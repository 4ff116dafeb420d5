import { checkEncoding } from "../agent/decode-text.ts";
import type { Message } from "../agent/message.ts";
import type { ProtocolName } from "../agent/settings.ts";
import type { ToolDefinition } from "../agent/tool.ts";
import { binaryKindOf } from "../formats/binary-kind.ts";
import type { ConversationData } from "../formats/conversation.ts";
import { importBlob } from "../formats/import-file.ts";
import { importText } from "../formats/import-text.ts";
import { MAX_BYTES } from "../formats/limits.ts";
import { lastTools, openBranch } from "../formats/open-branch.ts";
import { formatOf } from "../protocols/catalogue.ts";
import { guessText } from "./guess-text.ts";

export interface ImportedConversation {
  title: string;
  /** The open branch, as `Agent.restore` takes it. */
  messages: Message[];
  systemPrompt: string;
  protocol: ProtocolName;
  /** In XML mode. */
  dialect?: string;
  tools: ToolDefinition[];
  /** What could not be read, a sentence each. */
  omissions: string[];
}

/** The first conversation of a file, with all of them under `conversations`. */
export interface ImportResult extends ImportedConversation {
  /** `wireloupe`, or the kind of capture. */
  format: string;
  conversations: ImportedConversation[];
}

export interface ImportOptions {
  /** Of bytes that have no byte-order mark, such as `gbk`. Without it, UTF-8, UTF-16, GBK or Windows-1252 is guessed. */
  encoding?: string;
}

/** Reads a snapshot or another agent's capture. */
export async function importConversation(
  content: string | Uint8Array,
  options?: ImportOptions,
): Promise<ImportResult> {
  if (typeof content !== "string" && !ArrayBuffer.isView(content))
    throw new TypeError("importConversation takes a file's text, or its bytes as a Uint8Array.");
  const [data, ...others] = await read(content, options?.encoding);
  const first = summaryOf(data);
  const format = data.conversation.origin?.format ?? "wireloupe";
  return { ...first, format, conversations: [first, ...others.map(summaryOf)] };
}

async function read(content: string | Uint8Array, encoding: string | undefined) {
  if (typeof content === "string") return importText(content);
  if (encoding !== undefined) checkEncoding(encoding);
  if (content.length > MAX_BYTES) return importBlob(new Blob([content.slice()]));
  return importText(encoding !== undefined || binaryKindOf(content) ? content : guessText(content), encoding);
}

function summaryOf(data: ConversationData): ImportedConversation {
  const { title, settings, origin } = data.conversation;
  return {
    title,
    messages: openBranch(data),
    systemPrompt: settings.systemPrompt,
    ...formatOf(settings),
    tools: lastTools(data),
    omissions: origin?.omissions ?? [],
  };
}
