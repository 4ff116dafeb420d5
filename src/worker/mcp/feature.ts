import type { JsonObject, JsonSchema } from "../../agent/json.ts";
import type { Host, ToolSource } from "../host.ts";

declare module "../pending.ts" {
  interface PendingKinds {
    elicitation: {
      request: { server: string; message: string; schema: JsonSchema };
      answer: { action: "accept"; content: JsonObject } | { action: "decline" | "cancel" };
    };
  }
}

export default function mcpFeature(_host: Host) {
  const listTools: ToolSource = () => Promise.resolve({ tools: [] });
  return { api: {}, listTools };
}
