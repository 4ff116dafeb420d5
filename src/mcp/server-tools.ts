import type { CallToolResult, JsonSchemaType, Tool as ListedTool } from "@modelcontextprotocol/client";
import { CfWorkerJsonSchemaValidator } from "@modelcontextprotocol/client/validators/cf-worker";
import { describeThrown, FailureError } from "../agent/failure.ts";
import { objectOf } from "../agent/fields.ts";
import {
  type Attachment,
  type Tool,
  type ToolContext,
  type ToolDefinition,
  ToolOutput,
} from "../agent/tool.ts";
import type { Elicit } from "./call.ts";
import type { ServerConnection } from "./connection.ts";
import { blocksOf, readBlock } from "./content.ts";
import type { SendRequest } from "./session.ts";
import { withStructuredText } from "./structured-text.ts";

export function definitionOfListed(listed: ListedTool): ToolDefinition {
  return {
    name: listed.name,
    description: listed.description ?? listed.title ?? "",
    inputSchema: listed.inputSchema,
    ...(listed.annotations?.readOnlyHint && { readOnly: true }),
  };
}

/** A server's tools as of now. `elicit` answers the questions that their calls raise. */
export function serverTools(connection: ServerConnection, elicit?: Elicit): Tool[] {
  return (connection.state.catalog?.tools ?? []).map((listed) => ({
    ...definitionOfListed(listed),
    server: connection.server.name,
    timeoutMs: Infinity,
    execute: (input, context) => runAsTool(connection, callTool(listed, input), context, elicit),
  }));
}

/** Whichever way a server reports an error, it comes back as a result that the model can read. */
async function runAsTool(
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
    const params = { ...callTag, name: toolDefinition.name, arguments: objectOf(input) };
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

const MAX_LISTED = 20;
const MAX_DESCRIPTION = 100;

/** The tool through which a model reads resources, or nothing when none of the servers has any. */
export function resourceTool(connections: readonly ServerConnection[], elicit?: Elicit): Tool | undefined {
  const readable = connections.filter((connection) => entriesOf(connection).length > 0);
  const names = readable.map(({ server }) => server.name);
  if (names.length === 0) return undefined;
  return {
    name: "access_mcp_resource",
    description: ["Reads a resource from an MCP server.", ...readable.map(listing)].join("\n"),
    inputSchema: {
      type: "object",
      properties: {
        server_name: { type: "string", enum: names },
        uri: {
          type: "string",
          description: "A listed URI, a template with its {variables} filled in, or a link from a result.",
        },
      },
      required: names.length > 1 ? ["server_name", "uri"] : ["uri"],
    },
    readOnly: true,
    timeoutMs: Infinity,
    execute(input, context) {
      const { server_name: name = names[0], uri } = input as { server_name?: string; uri: string };
      const connection = readable.find(({ server }) => server.name === name);
      if (!connection)
        return new ToolOutput(`The servers with resources are: ${names.join(", ")}.`, { isError: true });
      const read: SendRequest<CallToolResult> = async (client, callTag, options) => {
        const result = await client.readResource({ ...callTag, uri }, { ...options, cacheMode: "bypass" });
        return { content: blocksOf(result) };
      };
      return runAsTool(connection, read, context, elicit);
    },
  };
}

function entriesOf({
  state: { catalog },
}: ServerConnection): { uri: string; name: string; description?: string }[] {
  const templates = catalog?.templates.map((template) => ({ ...template, uri: template.uriTemplate }));
  return [...(templates ?? []), ...(catalog?.resources ?? [])];
}

function listing(connection: ServerConnection): string {
  const entries = entriesOf(connection);
  const lines = entries
    .slice(0, MAX_LISTED)
    .map(
      ({ uri, name, description = name }) =>
        `- ${uri}: ${description.replace(/\s+/g, " ").slice(0, MAX_DESCRIPTION)}`,
    );
  if (entries.length > MAX_LISTED) lines.push(`- and ${entries.length - MAX_LISTED} more`);
  return [`On ${connection.server.name}:`, ...lines].join("\n");
}
