import { asText, keywordOf, objectOf, objectsIn } from "../../agent/fields.ts";
import { readMessage } from "../../apis/chat-completions/read-request.ts";
import { parseWithinLimits } from "../limits.ts";
import type { MessageShape } from "./shape.ts";

const ROLES = new Map<unknown, string>([
  ["gpt", "assistant"],
  ["chatgpt", "assistant"],
  ["bing", "assistant"],
  ["bard", "assistant"],
  ["function_call", "assistant"],
  ["tool_call", "assistant"],
  ["observation", "tool"],
  ["function_response", "tool"],
  ["tool_response", "tool"],
]);

/** The turns of a ShareGPT data set. Some have its speakers under `role` and `content`. */
export const sharegpt: MessageShape = {
  owns: ({ from, value, role }) => (typeof from === "string" && value !== undefined) || ROLES.has(role),
  splitsReplies: true,

  read({ from, role: named, value, content: written, ...fields }) {
    const [speaker, content] = [keywordOf(from ?? named), value ?? written];
    // Results between tags are the text protocol's, which has them in a user's message.
    const role = asText(content).startsWith("<tool_response>") ? "user" : (ROLES.get(speaker) ?? speaker);
    const calls = speaker?.endsWith("_call") ? objectsIn([parseWithinLimits(asText(content))].flat()) : [];
    const areCalls = calls.length > 0 && calls.every((call) => objectOf(call.function ?? call).name);
    return [readMessage({ ...fields, role, ...(areCalls ? { tool_calls: calls } : { content }) })];
  },
};
