import type { CallToolResult, JsonSchemaType, Tool as ListedTool } from "@modelcontextprotocol/client";
import { CfWorkerJsonSchemaValidator } from "@modelcontextprotocol/client/validators/cf-worker";
import { describeThrown, FailureError } from "../agent/failure.ts";
import { isJsonObject } from "../agent/json.ts";
import type { Attachment } from "../agent/message.ts";
import { ToolOutput, type Tool, type ToolContext } from "../agent/tool.ts";
import type { Elicit } from "./call.ts";
import type { ServerConnection } from "./connection.ts";
import { readBlock } from "./content.ts";
import type { SendRequest } from "./session.ts";

/** A server's tools as of now. `elicit` answers the questions that their calls raise. */
export function serverTools(connection: ServerConnection, elicit?: Elicit): Tool[] {
  return (connection.state.catalog?.tools ?? []).map((listed) => ({
    name: listed.name,
    description: listed.description ?? listed.title ?? "",
    inputSchema: listed.inputSchema,
    server: connection.server.name,
    ...(listed.annotations?.readOnlyHint && { readOnly: true }),
    timeoutMs: Infinity,
    execute: (input, context) => runAsTool(connection, callTool(listed, input), context, elicit),
  }));
}

/** Whichever way a server reports an error, it comes back as a result that the model can read. */
export async function runAsTool(
  connection: ServerConnection,
  send: SendRequest<CallToolResult>,
  context: Partial<ToolContext> = {},
  elicit?: Elicit,
): Promise<ToolOutput> {
  const { abortSignal: signal, emitUpdate: onProgress, recordTraffic: onTraffic } = context;
  const ask: Elicit | undefined =
    elicit && ((question, withdrawn) => elicit(question, withdrawn, context.toolCallId));
  try {
    return toOutput(await connection.request(send, { signal, onProgress, onTraffic, elicit: ask }));
  } catch (error) {
    if (!(error instanceof FailureError)) throw error;
    const { message, detail, remedy } = error.failure;
    return new ToolOutput([message, detail, remedy].filter(Boolean).join("\n"), { isError: true });
  }
}

function callTool(
  { outputSchema, ...toolDefinition }: ListedTool,
  input: unknown,
): SendRequest<CallToolResult> {
  return async (client, callTag, options) => {
    const params = { ...callTag, name: toolDefinition.name, arguments: isJsonObject(input) ? input : {} };
    // Given the output schema, the SDK would throw away a result that does not fit it.
    const result = await client.callTool(params, { ...options, toolDefinition });
    const misfit = outputSchema && !result.isError && findMisfit(outputSchema, result.structuredContent);
    if (!misfit) return result;
    const note = `[The result does not fit the tool's outputSchema: ${misfit.slice(0, 300)}]`;
    return { ...result, content: [...withStructuredText(result), { type: "text", text: note }] };
  };
}

function findMisfit(schema: object, value: unknown): string | undefined {
  if (value === undefined) return "it has no structuredContent";
  try {
    const validate = new CfWorkerJsonSchemaValidator().getValidator(
      structuredClone(schema) as JsonSchemaType,
    );
    return validate(value).errorMessage;
  } catch (error) {
    return describeThrown(error);
  }
}

/** A result that is only structured would look empty to a model. */
function withStructuredText({ content, structuredContent }: CallToolResult): CallToolResult["content"] {
  if (structuredContent === undefined || content.some((block) => block.type === "text" && block.text))
    return content;
  return [{ type: "text", text: JSON.stringify(structuredContent) }, ...content];
}

function toOutput(result: CallToolResult): ToolOutput {
  const pieces = withStructuredText(result).map(readBlock);
  const texts: string[] = [];
  const attachments: Attachment[] = [];
  for (const piece of pieces) {
    if (piece.type === "text") texts.push(piece.text);
    else if (piece.type === "file")
      texts.push(pieces.length > 1 ? `[${piece.name}]\n${piece.text}` : piece.text);
    else attachments.push(piece);
  }
  if (result.structuredContent !== undefined)
    attachments.push({ type: "structured", value: result.structuredContent });
  return new ToolOutput(texts.filter(Boolean).join("\n"), { isError: result.isError === true, attachments });
}
