import { newToolCallId } from "../../agent/id.ts";
import { isJsonObject, parseJson, type JsonObject } from "../../agent/json.ts";
import { objectEnd } from "../../agent/json-scanner.ts";
import type { Repair } from "../../agent/message.ts";
import type { ModelCall } from "../../agent/model.ts";
import { say } from "../../agent/say.ts";
import type { ToolDefinition } from "../../agent/tool.ts";
import { modelSchema, propertiesOf, requiredOf } from "../model-schema.ts";
import type { ToolAliases } from "../tool-names.ts";

export type MendedCall = ModelCall & { repairs?: Repair[] };

/** Puts right what a server's parser did to a call. It may turn out to be several. */
export function mendCall(call: ModelCall, aliases: ToolAliases): MendedCall[] {
  // Servers of gpt-oss leave the rest of its header on a name: `get_time<|channel|>commentary`.
  const name = call.name.replace(/<\|.*/s, "");
  const tool = aliases.toolOf(name);
  if (!tool) return [call];
  const repairs: Repair[] = [];
  if (name !== call.name)
    repairs.push({
      kind: "other-dialect",
      message: say`A special token after the name of ${name} was left out.`,
    });

  const texts = splitJoined(call.argumentsText, tool);
  if (!texts) return [{ ...call, name, repairs }];
  repairs.push({
    kind: "json-syntax",
    message: say`Several calls of ${name} came as one and were taken apart.`,
  });
  return texts.map((argumentsText, index) => ({
    ...(index === 0 ? call : { id: newToolCallId() }),
    name,
    argumentsText,
    repairs,
  }));
}

/**
 * Objects back to back are calls of one tool if each fits it and repeats a parameter of the first.
 * Otherwise they may be halves of one call, or belong to another tool.
 */
function splitJoined(text: string, tool: ToolDefinition): string[] | undefined {
  const texts: string[] = [];
  for (let rest = text.trim(); rest;) {
    const end = objectEnd(rest, 0);
    if (end < 0) return undefined;
    texts.push(rest.slice(0, end));
    rest = rest.slice(end).trimStart();
  }
  if (texts.length < 2) return undefined;
  const schema = modelSchema(tool.inputSchema);
  const declared = propertiesOf(schema);
  const inputs = texts.map((it) => parseJson(it));
  const fits = (input: JsonObject, first: JsonObject) =>
    requiredOf(schema).every((key) => key in input) &&
    Object.keys(input).every((key) => declared.has(key)) &&
    Object.keys(input).some((key) => key in first);
  return inputs.every(isJsonObject) && inputs.every((input) => fits(input, inputs[0]!)) ? texts : undefined;
}
