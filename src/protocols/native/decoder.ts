import { jsonrepair } from "jsonrepair";
import { parseJson, withoutUndefined } from "../../agent/json.ts";
import { objectEnd } from "../../agent/json-scanner.ts";
import type { ToolCallPart } from "../../agent/message.ts";
import type { Decoder, Prompt, ReplyDelta } from "../../agent/protocol.ts";
import { say } from "../../agent/say.ts";
import { parseMendedJson, withoutFence } from "../arguments/mend-json.ts";
import { readJsonArguments } from "../arguments/read-json-arguments.ts";
import { findWrittenCalls } from "../dialects/find-written-calls.ts";
import { cutOffMistake, unknownToolMistake, wasInterrupted } from "../mistakes.ts";
import { modelSchema } from "../model-schema.ts";
import { readProse } from "../reading/read-prose.ts";
import { ReplyParts } from "../reading/reply-parts.ts";
import { Scanner } from "../reading/scanner.ts";
import { toolAliases, type ToolAliases } from "../tool-names.ts";
import { mendCall, type MendedCall } from "./mend-calls.ts";

/** jsonrepair backtracks, so its cost on a long text is not linear. */
const MAX_REPAIRED_LENGTH = 20_000;

export function createNativeDecoder(prompt: Prompt, onDelta: (delta: ReplyDelta) => void): Decoder {
  const aliases = toolAliases(prompt.tools);
  const scanner = new Scanner();
  const parts = new ReplyParts(onDelta);
  const reading = readProse(scanner, parts);
  const names = new Map<number, string>();

  return {
    satisfied: false,
    push(delta) {
      if (delta.type === "text") {
        scanner.feed(delta.text);
        reading.next();
      } else if (delta.type === "reasoning") parts.addFieldReasoning(delta);
      else {
        const name = (names.get(delta.index) ?? "") + (delta.name ?? "");
        names.set(delta.index, name);
        const tool = aliases.toolOf(name);
        onDelta({
          type: "tool-call",
          index: delta.index,
          toolName: tool?.name ?? name,
          server: tool?.server,
          text: delta.argumentsText ?? "",
        });
      }
    },
    end(outcome) {
      const interrupted = wasInterrupted(outcome.finishReason);
      scanner.end(interrupted);
      reading.next();
      const made = prompt.strict ? outcome.calls : outcome.calls.flatMap((call) => mendCall(call, aliases));
      const calls = made.map((call) => readCall(call, prompt, aliases, interrupted));
      const written =
        calls.length > 0 || prompt.tools.length === 0 ? [] : findWrittenCalls(scanner.text(), prompt.tools);
      const notices = written
        .filter(({ place, dialect }) => place === "prose" || dialect === "bare-json")
        .slice(0, 1)
        .map(({ call }) => ({
          code: "call-written-as-text",
          message: say`The model wrote a call of ${call.toolName} as text instead of making a function call, so it did not run. XML mode may suit this model better.`,
        }));
      return { content: [...parts.finish(outcome.reasoningDetails), ...calls], notices };
    },
  };
}

function readCall(
  call: MendedCall,
  { tools, strict }: Prompt,
  aliases: ToolAliases,
  interrupted: boolean,
): ToolCallPart {
  const tool = aliases.toolOf(call.name);
  const rules = {
    toolName: call.name,
    schema: modelSchema(tool?.inputSchema ?? {}),
    strict: strict || interrupted,
  };
  const read = readJsonArguments(call.argumentsText, rules, repairWholeObject);
  const repairs = [...(call.repairs ?? []), ...read.repairs];
  const mistake = interrupted
    ? cutOffMistake(call.name)
    : tool
      ? read.mistake
      : unknownToolMistake(
          call.name,
          tools.map((it) => aliases.aliasOf(it)),
        );
  return withoutUndefined({
    type: "tool-call",
    toolCallId: call.id,
    toolName: tool?.name ?? call.name,
    input: read.input,
    rawInput: call.argumentsText,
    server: tool?.server,
    ...(mistake ? { mistake } : repairs.length > 0 && { repairs }),
    extra: call.extra,
  });
}

/** jsonrepair would also close a cut-off object, and a tool would then run on half a value. */
function repairWholeObject(written: string): unknown {
  const mended = parseMendedJson(written);
  const text = withoutFence(written);
  if (mended !== undefined || text.length > MAX_REPAIRED_LENGTH || objectEnd(text, 0) !== text.length)
    return mended;
  try {
    return parseJson(jsonrepair(text));
  } catch {
    return undefined;
  }
}
