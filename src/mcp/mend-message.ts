import {
  specTypeSchemas,
  type JSONRPCMessage,
  type JSONRPCResponse,
  type RequestId,
} from "@modelcontextprotocol/client";
import { FailureError } from "../agent/failure.ts";
import { objectOf } from "../agent/fields.ts";
import { isJsonObject, type JsonObject } from "../agent/json.ts";
import { say } from "../agent/say.ts";
import { withoutNulls } from "./without-nulls.ts";

const MAX_QUOTED = 40;

export function isMessage(value: unknown): value is JSONRPCMessage {
  return !specTypeSchemas.JSONRPCMessage["~standard"].validate(value).issues;
}

/** A server's request or notification as the SDK accepts it, if it can be made so. */
export function mendCall(message: JsonObject): JSONRPCMessage | undefined {
  const mended = withoutNulls(message);
  return isMessage(mended) ? mended : undefined;
}

/** The answer to the request `id` as the SDK accepts it, or why it is none. */
export function mendAnswer(
  message: JsonObject,
  id: RequestId,
  server: string,
): JSONRPCResponse | FailureError {
  const { error, result } = message;
  // JSON-RPC gives `id: null` to the error for a request that could not be read.
  const isOurs = message.id === id || message.id === String(id) || (message.id == null && error != null);
  if (!isOurs) {
    const given = JSON.stringify(message.id ?? null).slice(0, MAX_QUOTED);
    return new FailureError({
      code: "mcp-wrong-id",
      message: say`The MCP server ${server} answered request ${id} with the id ${given}.`,
      remedy: say`Have it copy each request's id into the answer. A call may have taken effect all the same.`,
    });
  }
  const { _meta, ...fields } = objectOf(result);
  const outcome =
    error == null
      ? {
          result: isJsonObject(result)
            ? { ...fields, ...(isJsonObject(_meta) && { _meta: withoutNulls(_meta) }) }
            : result,
        }
      : { error };
  const answer: unknown = { jsonrpc: "2.0", id, ...outcome };
  if (isMessage(answer) && !("method" in answer)) return answer;
  return new FailureError({
    code: "mcp-not-mcp",
    message: say`The answer from ${server} is not valid MCP.`,
    remedy: say`An answer needs a result that is an object, or an error with a code and a message. Check the address too.`,
  });
}
