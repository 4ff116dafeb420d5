import { clip } from "../../agent/clip.ts";
import { isJsonObject, isTooDeep, parseJson, type JsonSchema } from "../../agent/json.ts";
import type { Repair, ToolCallPart } from "../../agent/message.ts";
import { say } from "../../agent/say.ts";
import { unquoteBySchema, withoutOptionalNulls } from "./convert-by-schema.ts";
import { parseMendedJson } from "./mend-json.ts";

export type Arguments = Pick<ToolCallPart, "input" | "mistake"> & { repairs: Repair[] };

export interface ArgumentRules {
  toolName: string;
  /** The schema as the model was shown it. */
  schema: JsonSchema;
  strict: boolean;
}

export function unreadableArguments(message: string): Arguments {
  return { input: {}, repairs: [], mistake: { kind: "unreadable-arguments", message } };
}

export function syntaxRepair(toolName: string): Repair {
  return {
    kind: "json-syntax",
    message: say`The arguments of ${toolName} were not valid JSON and were mended.`,
  };
}

export function readJsonArguments(text: string, rules: ArgumentRules, mend = parseMendedJson): Arguments {
  const { toolName, schema, strict } = rules;
  const repairs: Repair[] = [];
  let value = text.trim() === "" ? {} : parseJson(text);
  if (!isJsonObject(value) && !strict) {
    // Some models encode the object twice.
    value = mend(typeof value === "string" ? value : text);
    repairs.push(syntaxRepair(toolName));
  }
  if (!isJsonObject(value) || isTooDeep(value)) {
    const quoted = clip(text.trim(), 500);
    const message = `The arguments of ${toolName} must be one valid JSON object. They were: ${quoted}`;
    return unreadableArguments(message);
  }
  if (strict) return { input: value, repairs };

  const paths: string[] = [];
  const input = unquoteBySchema(value, schema, (path) => paths.push(path));
  if (paths.length > 0) {
    const names = paths.slice(0, 8).join(", ");
    repairs.push({
      kind: "coerced-value",
      message: say`In ${toolName}, quoted values were converted to the schema's types: ${names}.`,
    });
  }
  return dropNulls({ input, repairs }, rules);
}

export function dropNulls(read: Arguments, { toolName, schema, strict }: ArgumentRules): Arguments {
  if (strict) return read;
  const dropped = new Set<string>();
  const input = withoutOptionalNulls(read.input, schema, (name) => dropped.add(name));
  if (dropped.size === 0) return read;
  const names = [...dropped].slice(0, 8).join(", ");
  const message = say`In ${toolName}, optional parameters were null and were left out: ${names}.`;
  return { input, repairs: [...read.repairs, { kind: "coerced-value", message }] };
}
