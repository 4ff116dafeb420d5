import { newId } from "../../agent/id.ts";
import type { AvailableTool } from "../host.ts";
import type { ApprovalRequest } from "../pending.ts";

/** The tools of the calls that wait for approval, so that the page can try arguments before it answers. */
export default function reviewsFeature() {
  const waiting = new Map<string, AvailableTool>();
  return {
    /** Keeps a tool under a new id for as long as `wait` takes. */
    async during<Answer>(entry: AvailableTool, wait: (reviewId: string) => Promise<Answer>): Promise<Answer> {
      const reviewId = newId();
      waiting.set(reviewId, entry);
      return wait(reviewId).finally(() => waiting.delete(reviewId));
    },

    /** What a waiting call would do to a file with these arguments. */
    review: async (reviewId: string, input: unknown): Promise<ApprovalRequest["change"]> => {
      const { checkInput } = await import("../../agent/check-input.ts");
      const entry = waiting.get(reviewId);
      return entry && !checkInput(entry.tool, input) ? entry.preview?.(input) : undefined;
    },
  };
}
