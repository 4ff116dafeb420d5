import {
  PROTOCOL_VERSION_META_KEY,
  specTypeSchemas,
  type JSONRPCRequest,
  type StandardSchemaV1Sync,
} from "@modelcontextprotocol/client";
import { objectOf } from "../agent/fields.ts";
import { isJsonObject, type JsonObject } from "../agent/json.ts";
import { withoutNulls } from "./without-nulls.ts";

/** An item of a server's lists that cannot be used. */
export interface ListFlaw {
  name: string;
  problem: string;
}

const LISTS: Record<string, [key: string, schema: StandardSchemaV1Sync]> = {
  "tools/list": ["tools", specTypeSchemas.Tool],
  "prompts/list": ["prompts", specTypeSchemas.Prompt],
  "resources/list": ["resources", specTypeSchemas.Resource],
  "resources/templates/list": ["resourceTemplates", specTypeSchemas.ResourceTemplate],
};

const REQUIRED_LISTS = [...Object.values(LISTS).map(([key]) => key), "contents", "messages"];

/** The SDK rejects a whole result for one bad item, or for a missing `resultType`, so those are mended before it looks. */
export function mendResult(
  { method, params }: JSONRPCRequest,
  given: JsonObject,
  onFlaw: (flaw: ListFlaw) => void,
): JsonObject {
  if (method === "server/discover") return withoutNulls(given);
  const isModern = params?._meta?.[PROTOCOL_VERSION_META_KEY] !== undefined;
  const result: JsonObject = { ...(isModern && { resultType: "complete" }), ...withoutNulls(given) };
  if (method === "tools/call") return mendCallResult(result, isModern);

  // Go writes an empty list as `null`.
  for (const key of REQUIRED_LISTS) if (given[key] === null) result[key] = [];

  const [key, schema] = LISTS[method] ?? [];
  if (!key || !schema || !Array.isArray(result[key])) return result;
  const sound = result[key].filter((item, index) => {
    const fields = objectOf(item);
    const problem = problemOf(schema, item) ?? (isModern ? undefined : legacyProblemOf(fields));
    if (problem)
      onFlaw({ name: typeof fields.name === "string" ? fields.name : `${key}[${index}]`, problem });
    return !problem;
  });
  return { ...result, [key]: sound };
}

function mendCallResult({ structuredContent, ...result }: JsonObject, isModern: boolean): JsonObject {
  if (result.resultType === "input_required") return result;
  const content = Array.isArray(result.content) ? result.content.map(mendContent) : [];
  if (structuredContent === undefined || (structuredContent === null && !isModern))
    return { ...result, content };
  const fits = isModern || isJsonObject(structuredContent);
  return { ...result, content, structuredContent: fits ? structuredContent : { result: structuredContent } };
}

function mendContent(block: unknown): unknown {
  if (!problemOf(specTypeSchemas.ContentBlock, block)) return block;
  const type = JSON.stringify(objectOf(block).type) ?? "none";
  return { type: "text", text: `[Left out: content of type ${type.slice(0, 60)}, which is not valid MCP]` };
}

export function problemOf(schema: StandardSchemaV1Sync, value: unknown): string | undefined {
  const issue = schema["~standard"].validate(value).issues?.[0];
  if (!issue) return undefined;
  const path = issue.path?.map((step) => String(typeof step === "object" ? step.key : step)).join(".");
  return path ? `${path}: ${issue.message}` : issue.message;
}

/** Revisions before 2026-07-28 allow only objects as structured results. */
function legacyProblemOf({ outputSchema }: JsonObject): string | undefined {
  return isJsonObject(outputSchema) && outputSchema.type !== "object"
    ? 'outputSchema.type: expected "object"'
    : undefined;
}
