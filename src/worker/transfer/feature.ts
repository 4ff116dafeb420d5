import type { Host } from "../host.ts";

export default function transferFeature(_host: Host) {
  return { api: {} };
}
