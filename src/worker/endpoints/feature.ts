import type { Host, ModelSource } from "../host.ts";

export default function endpointsFeature(_host: Host) {
  const createModel: ModelSource<"endpoint"> = () => Promise.reject(new Error("Not written yet"));
  return { api: {}, createModel };
}
