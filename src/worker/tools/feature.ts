import type { Host, ToolSource } from "../host.ts";

declare module "../pending.ts" {
  interface PendingKinds {
    question: { request: { question: string; options: string[] }; answer: string };
  }
}

export default function toolsFeature(_host: Host) {
  const listTools: ToolSource = () => Promise.resolve({ tools: [] });
  return { api: {}, listTools };
}
