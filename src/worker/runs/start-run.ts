import type { RunResult } from "../../agent/events.ts";
import { runAgent } from "../../agent/loop/run-agent.ts";
import type { Message } from "../../agent/message.ts";
import type { Model } from "../../agent/model.ts";
import type { Settings } from "../../agent/settings.ts";
import { toolKey } from "../../agent/tool.ts";
import type { LoadedConversation } from "../conversations/loaded-conversation.ts";
import type { AvailableTool, Host } from "../host.ts";
import { annotate } from "./annotate.ts";
import { approveCall } from "./approve-call.ts";
import { claimRun } from "./claim-run.ts";
import { planTurn } from "./plan-turn.ts";
import { RunMirror } from "./run-mirror.ts";

export interface RunRequest {
  /** Called once this tab owns the conversation. It may move the leaf and change settings. */
  prepare?(): void;
  input?: Message[];
  /** For the first request only, and not kept in the conversation's settings. */
  firstTurn?: { settings?: Partial<Settings>; model?: Model };
}

/** Resolves once the input is in the history. `ended` never rejects. */
export async function startRun(
  host: Host,
  conversation: LoadedConversation,
  request: RunRequest,
): Promise<{ ended: Promise<RunResult> }> {
  const claim = await claimRun(host, conversation);
  try {
    request.prepare?.();
  } catch (thrown) {
    await claim.release();
    throw thrown;
  }

  conversation.update({ lastRun: undefined });
  const mirror = new RunMirror(conversation);
  const ended = drive(host, conversation, request, mirror, claim.signal).then(async (result) => {
    const { status, error } = result;
    conversation.update({
      lastRun: {
        status,
        messageId: conversation.header.leafId,
        ...(status === "failed" && { failure: error }),
      },
    });
    mirror.close();
    await claim.release();
    return result;
  });
  return { ended };
}

function drive(
  host: Host,
  conversation: LoadedConversation,
  { input, firstTurn }: RunRequest,
  mirror: RunMirror,
  signal: AbortSignal,
): Promise<RunResult> {
  const { id: conversationId, workspace } = conversation;
  let override = firstTurn;
  let available: AvailableTool[] = [];

  return runAgent({
    history: conversation.branch(),
    input,
    signal,
    keepEmptyTurns: true,
    async planTurn() {
      const settings = { ...conversation.header.settings, ...override?.settings };
      const planned = await planTurn(host, { conversationId, settings, workspace }, override?.model);
      override = undefined;
      available = planned.available;
      conversation.addSetup(planned.setup);
      return planned.plan;
    },
    approve({ tool, toolCall: { toolCallId }, input: callInput }) {
      const entry = available.findLast((candidate) => toolKey(candidate.tool) === toolKey(tool));
      return entry && approveCall(host, entry, callInput, { conversationId, toolCallId, signal });
    },
    // A tool starts only once the journal says so, or a crash could hide that it ran.
    settle: () => (signal.aborted ? undefined : conversation.queue.settled()),
    annotate: (message) => annotate(conversation, message),
    onEvent: (event) => mirror.onEvent(event),
    onDelta: (delta) => mirror.onDelta(delta),
    recordExchange: (messageId, sent) => mirror.recordExchange(messageId, sent),
    recordTraffic: (messageId, toolCallId, traffic) => mirror.recordTraffic(messageId, toolCallId, traffic),
  });
}
