import { invalidEncoding } from "../agent/decode-text.ts";
import { FailureError } from "../agent/failure.ts";
import { objectOf, objectsIn } from "../agent/fields.ts";
import { say } from "../agent/say.ts";
import { binaryKindOf } from "./binary-kind.ts";
import type { Source } from "./capture/capture.ts";
import { isResponse } from "./capture/find-lists.ts";
import type { Literal } from "./capture/literals.ts";
import { observationsIn } from "./importers/langfuse.ts";
import { spansIn } from "./traces/spans.ts";

const WHAT_IMPORTS = say`Import a Wireloupe snapshot, backup or recording; a proxy log or HAR file; a request or message list (OpenAI, Anthropic, Gemini, Bedrock, AI SDK, LangChain, ShareGPT); a session of Claude Code, Codex, pi, opencode, Gemini CLI, Cursor or Cline; or an OpenTelemetry or Langfuse trace.`;

export function refuseBinary(bytes: Uint8Array): void {
  const kind = binaryKindOf(bytes);
  if (!kind) return;
  const isArchive = kind === "ZIP" || kind === "gzip";
  throw refusal(
    say`This is a ${kind} file, not text.`,
    isArchive ? say`Unpack it and import the file inside.` : WHAT_IMPORTS,
  );
}

export function invalidJson({ flaw, line }: Literal): FailureError {
  const isCut = flaw === "cut";
  return new FailureError({
    code: "invalid-json",
    message: isCut
      ? say`This is not valid JSON: it ends too early, so it was probably cut off.`
      : say`This is not valid JSON: something is wrong at line ${line}.`,
    remedy: isCut
      ? say`Save or copy the whole of it, then import it again.`
      : say`Correct it there, then import it again.`,
  });
}

/** For a source whose format was recognised. `cause` is the first thing that its importer left out. */
export function nothingReadable(cause: string | undefined): FailureError {
  return refusal(
    cause ? say`No message in this could be read. ${cause}` : say`This holds no message with anything in it.`,
  );
}

/** Says what a source is, when no importer found a conversation in it. */
export function unrecognised({ text, literals }: Source): FailureError {
  if (!text.trim()) return refusal(say`There is nothing to import: it is empty.`);
  if (text.slice(0, 1000).includes("\0"))
    return new FailureError({
      ...invalidEncoding().failure,
      message: say`This is not text, or it is UTF-16 that was read in another encoding.`,
    });
  if (/^\s*<(?:!doctype|html)/i.test(text))
    return refusal(
      say`This is a web page, not a conversation.`,
      say`Download the raw file, and not the page that shows it.`,
    );
  if (/^\s*\*\*User:\*\*/.test(text))
    return refusal(
      say`This is a Markdown export from Cline or Roo Code, which has lost the structure of its calls.`,
      say`Import api_conversation_history.json from the task's folder.`,
    );
  if (/^\s*data: ?\{/.test(text)) return responseOnly();
  const [first] = literals();
  // A log's line may begin with a bracket too.
  const json = /^\s*(?:\{|\[(?![^\n\]"{]{0,80}\] ))/.test(text) ? first : undefined;
  if (json ? objectOf([json.value].flat()[0]).jsonrpc : /\{\s*"jsonrpc"|"jsonrpc":\s*"2.0"/.test(text))
    return refusal(
      say`This is a log of MCP messages. It holds no request to a model.`,
      say`Import a capture of the traffic between the agent and the model.`,
    );
  if (json) return json.flaw ? invalidJson(json) : unrecognisedJson(json.value);
  return refusal(say`This text is not JSON, and no request to a model was recognised in it.`);
}

function unrecognisedJson(value: unknown): FailureError {
  const { log, mcpServers, servers, messages } = objectOf(value);
  if (objectOf(log).entries)
    return refusal(
      say`This HAR file holds no request to a model in a form that Wireloupe reads.`,
      say`Open the browser's network panel before sending the message, and save the HAR file with its content.`,
    );
  if (isResponse(value)) return responseOnly();
  if (observationsIn(value).length > 0 || !spansIn(value).next().done)
    return refusal(
      say`This is a trace, but no span in it has a model's messages in a form that Wireloupe reads.`,
      say`Most tracers leave messages out unless told otherwise. Switch on the capture of their content, and export the trace again.`,
    );
  if (mcpServers ?? servers)
    return refusal(
      say`This is a configuration of MCP servers, not a conversation.`,
      say`Paste it where you add an MCP server, in the Tools panel.`,
    );
  if (objectsIn(value).some((entry) => entry.ts !== undefined && (entry.say ?? entry.ask)))
    return refusal(
      say`This is Cline's ui_messages.json, which holds what Cline showed and not what the model got.`,
      say`Import api_conversation_history.json from the same folder.`,
    );
  return refusal(
    Array.isArray(messages ?? value)
      ? say`In this JSON, no message from a user or an assistant was recognised.`
      : say`This JSON has no list of messages in a form that Wireloupe reads.`,
  );
}

function responseOnly(): FailureError {
  return refusal(
    say`This is a model's response without its request.`,
    say`Import a capture of the traffic between the agent and the model.`,
  );
}

function refusal(message: string, remedy = WHAT_IMPORTS): FailureError {
  return new FailureError({ code: "unrecognised-format", message, remedy });
}
