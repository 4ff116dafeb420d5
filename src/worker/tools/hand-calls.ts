import type { Host } from "../host.ts";
import { requireTool, scopeOf } from "./tool-entries.ts";
import type { HandResult } from "./view.ts";

/** Calls that the user makes with no model. They need no approval, and are added to no history. */
export function handCalls(host: Host) {
  const underWay = new Map<string, AbortController>();

  async function call(id: string, key: string, input: unknown, toolCallId: string, signal: AbortSignal) {
    // With its own id as the conversation's, the call's questions appear under its form and not in the chat.
    const scope = { ...(await scopeOf(host, id)), conversationId: toolCallId };
    const [{ tool }, { checkInput }, { executeTool }] = await Promise.all([
      requireTool(host, scope, key),
      import("../../agent/check-input.ts"),
      import("../../agent/execute-tool.ts"),
    ]);
    const mistake = checkInput(tool, input);
    if (mistake) return { output: mistake.message, isError: true };

    signal.throwIfAborted();
    const startedAt = performance.now();
    const { output, isError, attachments } = await executeTool(tool, input, {
      signal,
      toolCallId,
      iteration: 0,
      emitUpdate: (update) => host.publish("hand-call-progress", { ...update, toolCallId }),
      // The server's own log has the traffic.
      recordTraffic() {},
    });
    return { output, isError, attachments, tookMs: performance.now() - startedAt };
  }

  return {
    /** `toolCallId` starts with "hand-". Gives `undefined` for a call that was cancelled. */
    async callByHand(
      id: string,
      key: string,
      input: unknown,
      toolCallId: string,
    ): Promise<HandResult | undefined> {
      if (underWay.has(toolCallId)) return undefined;
      const controller = new AbortController();
      underWay.set(toolCallId, controller);
      try {
        return await call(id, key, input, toolCallId, controller.signal);
      } catch (thrown) {
        if (controller.signal.aborted) return undefined;
        throw thrown;
      } finally {
        underWay.delete(toolCallId);
      }
    },

    cancelCall(toolCallId: string): void {
      underWay.get(toolCallId)?.abort();
    },
  };
}
