import type { Reply } from "../../agent/protocol.ts";
import type { ToolDefinition } from "../../agent/tool.ts";
import { createXmlDecoder } from "./decoder.ts";
import { Vocabulary } from "./vocabulary.ts";

/**
 * Reads a finished XML reply that another agent recorded. Its tools need not be known: a snake_case
 * tag that starts a line is a call, and without a definition its values are strings.
 */
export function readCapturedReply(text: string, tools: readonly ToolDefinition[] = []): Reply {
  const vocabulary = new Vocabulary(tools, { foreign: true });
  const decoder = createXmlDecoder({ tools, strict: false }, () => {}, vocabulary);
  decoder.push({ type: "text", text });
  return decoder.end({ finishReason: "stop", calls: [] });
}
