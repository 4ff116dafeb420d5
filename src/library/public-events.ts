import type { RunEvent } from "../agent/events.ts";
import type { ReplyDelta } from "../agent/protocol.ts";

/** The loop's events, with a reply's deltas under the names that the library has promised. */
export type PublicEvent =
  | Exclude<RunEvent, { type: "reply-delta" }>
  | { type: "assistant-text-delta"; iteration: number; text: string; accumulatedText: string }
  | { type: "assistant-reasoning-delta"; iteration: number; text: string; accumulatedText: string }
  | ({ type: "tool-call-delta"; iteration: number } & Omit<
      Extract<ReplyDelta, { type: "tool-call" }>,
      "type"
    >);

/** Translates one run's events, in order. A correction of earlier deltas has no public event. */
export function createEventTranslator(): (event: RunEvent) => PublicEvent | undefined {
  const soFar = { text: "", reasoning: "" };
  return (event) => {
    if (event.type === "turn-started") soFar.text = soFar.reasoning = "";
    if (event.type !== "reply-delta") return event;
    const { iteration, delta } = event;
    switch (delta.type) {
      case "text":
      case "reasoning": {
        const type = delta.type === "text" ? "assistant-text-delta" : "assistant-reasoning-delta";
        return { type, iteration, text: delta.text, accumulatedText: (soFar[delta.type] += delta.text) };
      }
      case "tool-call": {
        const { index, toolName, server, parameter, text } = delta;
        return { type: "tool-call-delta", iteration, index, toolName, server, parameter, text };
      }
      case "text-was-reasoning":
        soFar.reasoning += soFar.text;
        soFar.text = "";
        return undefined;
    }
  };
}
