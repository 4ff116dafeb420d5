import type { Message } from "../../agent/message.ts";
import type { Model } from "../../agent/model.ts";
import type { Settings } from "../../agent/settings.ts";
import type { LoadedConversation } from "../conversations/loaded-conversation.ts";
import type { Host } from "../host.ts";
import { annotate } from "./annotate.ts";
import { approveCall } from "./approve-call.ts";
import { type ActiveRun, beginRun } from "./begin-run.ts";
import { Lane } from "./lane.ts";
import { planTurn } from "./plan-turn.ts";

export interface RunRequest {
  /** Called once this tab owns the conversation. It may move the leaf and change settings. */
  prepare?(): void;
  input?: Message[];
  /** For the first request only, and not kept in the conversation's settings. */
  firstTurn?: { settings?: Partial<Settings>; model?: Model };
}

/** Runs on the open branch. Resolves once the input is in the history. */
export async function startRun(
  host: Host,
  conversation: LoadedConversation,
  request: RunRequest,
): Promise<void> {
  const run = await beginRun(host, conversation);
  try {
    request.prepare?.();
  } catch (thrown) {
    await run.end();
    throw thrown;
  }
  void chat(host, run, request).finally(run.end);
}

async function chat(host: Host, run: ActiveRun, { input, firstTurn }: RunRequest): Promise<void> {
  const { conversation, signal } = run;
  let override = firstTurn;
  conversation.update({ lastRun: undefined });
  const { status, error } = await new Lane(run, conversation.branch()).drive({
    input,
    planTurn() {
      const { settings, model } = override ?? {};
      override = undefined;
      const scope = conversation.toolScope();
      return planTurn(host, { ...scope, settings: { ...scope.settings, ...settings } }, model);
    },
    approve: (entry, { toolCallId }, callInput) =>
      approveCall(host, entry, callInput, { conversationId: conversation.id, toolCallId, signal }),
    annotate: (message) => annotate(conversation, message),
    onEvent(event) {
      if (event.type === "message-added" && event.message.fileChanges)
        conversation.update({ pendingFiles: undefined });
    },
  });
  conversation.update({
    lastRun: {
      status,
      messageId: conversation.header.leafId,
      ...(status === "failed" && { failure: error }),
    },
  });
}
