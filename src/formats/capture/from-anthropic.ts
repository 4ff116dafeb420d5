import { objectOf } from "../../agent/fields.ts";
import type { JsonObject } from "../../agent/json.ts";

/** An event or a whole answer of Anthropic's Messages API, as the Chat Completions chunk that says the same. */
export function fromAnthropic(event: JsonObject): JsonObject {
  const { type, index, usage } = event;
  const delta = objectOf(event.delta);
  const chunk = (choice: JsonObject) => ({ type, usage, model: event.model, choices: [choice] });
  switch (type) {
    case "message":
      return chunk({ message: { content: event.content }, finish_reason: event.stop_reason });
    case "message_start":
      return fromAnthropic({ ...objectOf(event.message), type: "message" });
    case "content_block_start": {
      const { id, name } = objectOf(event.content_block);
      return chunk({ delta: { tool_calls: name === undefined ? [] : [{ index, id, function: { name } }] } });
    }
    case "content_block_delta": {
      const tool_calls =
        delta.partial_json === undefined ? [] : [{ index, function: { arguments: delta.partial_json } }];
      return chunk({
        delta: { content: [delta.text, { type: "thinking", thinking: delta.thinking }], tool_calls },
      });
    }
    case "message_delta":
      return chunk({ finish_reason: delta.stop_reason });
    default:
      return event;
  }
}
