import { createMessage } from "../../src/agent/message.ts";
import { xmlCall } from "../support/scripted-model.ts";
import { type Play, tool } from "./play.ts";

export const OSLO = { city: "Oslo" };
export const XML_CALL = xmlCall("get_weather", OSLO);
export const JSON_CALL = '{"name": "get_weather", "arguments": {"city": "Oslo"}}';
export const HERMES_CALL = `<tool_call>\n${JSON_CALL}\n</tool_call>`;
export const call = (input: unknown = OSLO, name = "get_weather") => ({ calls: [[name, input]] });
export const native = (reply: unknown, rest: Partial<Play> = {}): Play => ({ replies: [reply], ...rest });
export const xml = (reply: unknown, rest: Partial<Play> = {}) => native(reply, { protocol: "xml", ...rest });
export const words = (count: number) => "wind and rain ".repeat(count / 3);
export const offering = (...names: string[]) => ({ offered: names.map((name) => tool(name)) });
export const counted = (inputTokens: number, more = {}) => ({
  text: "Rain.",
  usage: { inputTokens, outputTokens: 2, ...more },
});
export const longChat = Array.from({ length: 8 }, (_, index) =>
  createMessage(index % 2 ? "assistant" : "user", `${index} ${words(300)}`),
);
export const switchedOff = { withheld: [{ name: "write_file", reason: "switched-off" as const }] };

/** What the finding says, the text that it marks, and one of its buttons. */
type Fires = [scene: Play, says: string, marks: string, fix: string];

export interface Cases {
  fires: Record<string, Fires>;
  quiet: Record<string, Play>;
}
