import { parse } from "partial-json";
import type { LiveCall } from "../../agent/live-reply.ts";
import type { ToolCallPart } from "../../agent/message.ts";
import { isJsonObject } from "../../worker/client.ts";

export interface Argument {
  /** Empty for arguments that are not an object's members. */
  name: string;
  text: string;
}

/** Unfinished JSON is read again for every batch of deltas, so longer text is shown as it comes. */
const MAX_PARTIAL_LENGTH = 4000;
const MAX_ROWS = 50;
const MAX_INLINE_LENGTH = 60;

/** A call's arguments as rows, whether it is finished or still streaming. */
export function argumentsOf(call: ToolCallPart | LiveCall): Argument[] {
  if ("input" in call) return argumentRows(call.input);
  const { argumentsText: text, parameters } = call;
  if (text.trim() === "") return parameters.slice(0, MAX_ROWS);
  if (text.length > MAX_PARTIAL_LENGTH) return [{ name: "", text }];
  try {
    return argumentRows(parse(text));
  } catch {
    return [{ name: "", text }];
  }
}

export function argumentRows(input: unknown): Argument[] {
  if (input === undefined || input === null) return [];
  const entries = isJsonObject(input) && Object.entries(input);
  if (!entries || entries.length > MAX_ROWS) return [{ name: "", text: textOfValue(input) }];
  return entries.map(([name, value]) => ({ name, text: textOfValue(value) }));
}

/** A string goes without quotes, unless it would then pass for nothing, a number or a constant. */
function textOfValue(value: unknown): string {
  if (typeof value === "string" && !/^(|true|false|null|-?\d+(\.\d+)?)$/.test(value)) return value;
  const inline = JSON.stringify(value) ?? "";
  return inline.length > MAX_INLINE_LENGTH ? JSON.stringify(value, null, 2) : inline;
}
