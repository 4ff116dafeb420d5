import type { JsonSchema } from "./json.ts";

/** What a model is told about a tool. Plain data. */
export interface ToolDefinition {
  name: string;
  description: string;
  inputSchema: JsonSchema;
  /** The MCP server that it belongs to. XML mode then calls it through `use_mcp_tool`. */
  server?: string;
  /** Present once that server has been renamed: the name that its tools' settings stay under. */
  serverKey?: string;
  /** The name under which another agent offered it, where ours for it would be another. */
  sentAs?: string;
  /** The name that the user gave it. Models know it by no other. */
  renamed?: string;
  /** Offered in Plan mode. It never stands in for an approval. */
  readOnly?: boolean;
  lifecycle?: { completesRun?: boolean };
}

export interface ToolProgress {
  message?: string;
  progress?: number;
  total?: number;
}

/** One JSON-RPC message between a tool and its server. */
export interface RpcTraffic {
  server: string;
  direction: "sent" | "received";
  message: unknown;
}

export interface ToolContext {
  /** Aborts on a stop and on the tool's timeout. */
  abortSignal: AbortSignal;
  /** The same signal, under the name that Cline's package uses. */
  signal: AbortSignal;
  toolCallId: string;
  iteration: number;
  emitUpdate(update: ToolProgress): void;
  recordTraffic(traffic: RpcTraffic): void;
}

export interface Tool extends ToolDefinition {
  /** 30 seconds unless set; `Infinity` for a tool that waits for a person or limits itself. */
  timeoutMs?: number;
  /** What its server wants models to know. */
  serverInstructions?: string;
  /** Gets input that fits the schema. Returns any JSON value, or a `ToolOutput`. */
  execute(input: unknown, context: ToolContext): unknown;
}

/** Part of a result that people see in full, and that a model gets a one-line mention of. Some APIs also carry images. */
export type Attachment =
  | { type: "image" | "audio" | "blob"; mediaType: string; /** Base64. */ data: string; name?: string }
  | { type: "link"; uri: string; name?: string; description?: string }
  | { type: "structured"; value: unknown };

/** A result that is more than a value: an error the tool reports itself, or one with attachments. */
export class ToolOutput {
  readonly output: unknown;
  readonly isError: boolean;
  readonly attachments: Attachment[];
  /** See `ToolResultPart`. */
  readonly source?: "canned" | "edited";

  constructor(
    output: unknown,
    { isError = false, attachments = [], source }: Partial<Omit<ToolOutput, "output">> = {},
  ) {
    this.output = output;
    this.isError = isError;
    this.attachments = attachments;
    this.source = source;
  }
}

/** Names a tool among all sources: `get_weather`, or `weather/get_alerts`. */
export function toolKey(tool: { name: string; server?: string }): string {
  return tool.server === undefined ? tool.name : `${tool.server}/${tool.name}`;
}

/** Where a tool's switch and wording are kept. It is the `toolKey` that the tool first had. */
export function settingKey({
  name,
  server,
  serverKey,
}: {
  name: string;
  server?: string;
  serverKey?: string;
}): string {
  return toolKey({ name, server: serverKey ?? server });
}

/** The `toolKey` of the tool that a call names. */
export function calledKey({ toolName, server }: { toolName: string; server?: string }): string {
  return toolKey({ name: toolName, server });
}

export function shownName({ name, renamed }: Pick<ToolDefinition, "name" | "renamed">): string {
  return renamed ?? name;
}

export function attachmentTypeOf(mediaType: string): "image" | "audio" | "blob" {
  return mediaType.startsWith("image/") ? "image" : mediaType.startsWith("audio/") ? "audio" : "blob";
}

export function findTool<Found extends ToolDefinition>(
  tools: readonly Found[],
  call: { toolName: string; server?: string },
): Found | undefined {
  return tools.find((tool) => tool.name === call.toolName && tool.server === call.server);
}

export function definitionOf({
  name,
  description,
  inputSchema,
  server,
  serverKey,
  sentAs,
  renamed,
  readOnly,
  lifecycle,
}: ToolDefinition): ToolDefinition {
  return {
    name,
    description,
    inputSchema,
    ...(server !== undefined && { server }),
    ...(serverKey !== undefined && { serverKey }),
    ...(sentAs !== undefined && { sentAs }),
    ...(renamed !== undefined && { renamed }),
    ...(readOnly && { readOnly }),
    ...(lifecycle && { lifecycle }),
  };
}
