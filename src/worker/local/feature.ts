import type { Host, ModelSource } from "../host.ts";

export default function localFeature(_host: Host) {
  const createModel: ModelSource<"web-llm" | "gguf"> = () => Promise.reject(new Error("Not written yet"));
  return { api: {}, createModel };
}
