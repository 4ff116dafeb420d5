import type { ChatRequest } from "../../agent/chat-request.ts";
import type { Host, ModelSource } from "../host.ts";

declare module "../pending.ts" {
  interface PendingKinds {
    reply: { request: { request: ChatRequest }; answer: { text: string } };
  }
}

export default function inspectorFeature(_host: Host) {
  const createModel: ModelSource<"by-hand"> = () => Promise.reject(new Error("Not written yet"));
  return { api: {}, createModel };
}
