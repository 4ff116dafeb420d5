import type { RunResult } from "../../agent/events.ts";
import { runAgent } from "../../agent/loop/run-agent.ts";
import type { Message } from "../../agent/message.ts";
import type { Model } from "../../agent/model.ts";
import type { Settings } from "../../agent/settings.ts";
import { toolKey } from "../../agent/tool.ts";
import type { Session } from "../conversations/session.ts";
import type { AvailableTool, Host } from "../host.ts";
import { annotate } from "./annotate.ts";
import { approveCall } from "./approve-call.ts";
import { occupy } from "./occupy.ts";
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
  session: Session,
  request: RunRequest,
): Promise<{ ended: Promise<RunResult> }> {
  const occupation = await occupy(host, session);
  try {
    request.prepare?.();
  } catch (thrown) {
    await occupation.release();
    throw thrown;
  }

  session.update({ lastRun: undefined });
  const mirror = new RunMirror(session);
  const ended = drive(host, session, request, mirror, occupation.signal).then(async (result) => {
    const { status, error } = result;
    session.update({
      lastRun: {
        status,
        messageId: session.conversation.leafId,
        ...(status === "failed" && { failure: error }),
      },
    });
    mirror.close();
    await occupation.release();
    return result;
  });
  return { ended };
}

function drive(
  host: Host,
  session: Session,
  { input, firstTurn }: RunRequest,
  mirror: RunMirror,
  signal: AbortSignal,
): Promise<RunResult> {
  const { id: conversationId, workspace } = session;
  let override = firstTurn;
  let available: AvailableTool[] = [];

  return runAgent({
    history: session.branch(),
    input,
    signal,
    keepEmptyTurns: true,
    async planTurn() {
      const settings = { ...session.conversation.settings, ...override?.settings };
      const planned = await planTurn(host, { conversationId, settings, workspace }, override?.model);
      override = undefined;
      available = planned.available;
      session.addSetup(planned.setup);
      return planned.plan;
    },
    approve({ tool, toolCall: { toolCallId }, input: callInput }) {
      const entry = available.findLast((candidate) => toolKey(candidate.tool) === toolKey(tool));
      return entry && approveCall(host, entry, callInput, { conversationId, toolCallId, signal });
    },
    // A tool starts only once the journal says so, or a crash could hide that it ran.
    settle: () => (signal.aborted ? undefined : session.queue.settled()),
    annotate: (message) => annotate(session, message),
    onEvent: (event) => mirror.onEvent(event),
    onDelta: (delta) => mirror.onDelta(delta),
    recordExchange: (messageId, sent) => mirror.recordExchange(messageId, sent),
    recordTraffic: (messageId, toolCallId, traffic) => mirror.recordTraffic(messageId, toolCallId, traffic),
  });
}
