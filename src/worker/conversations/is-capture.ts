import type { Origin } from "../../formats/conversation.ts";

const MADE_HERE = new Set(["wireloupe", "example", "evaluation"]);

/** Whether a conversation with this origin is another agent's. */
export function isCapture(origin: Origin | undefined): boolean {
  return origin !== undefined && !MADE_HERE.has(origin.format);
}
