import type { Hooks } from "../../agent/hooks.ts";
import type { RunOptions } from "../../agent/loop/run-options.ts";
import { type Message, partsOf } from "../../agent/message.ts";
import type { Model } from "../../agent/model.ts";
import { say } from "../../agent/say.ts";
import type { Settings } from "../../agent/settings.ts";
import type { LoadedConversation } from "../conversations/loaded-conversation.ts";
import type { Host } from "../host.ts";
import { annotate } from "./annotate.ts";
import { type ActiveRun, beginRun } from "./begin-run.ts";
import { CallGate } from "./call-gate.ts";
import { Lane } from "./lane.ts";
import { type PlannedTurn, planTurn } from "./plan-turn.ts";

export interface RunRequest extends Pick<RunOptions, "asItStands"> {
  /** Called once this tab owns the conversation. It may move the leaf and change settings. */
  prepare?(): void;
  input?: Message[];
  /** For the first request only, and not kept in the conversation's settings. */
  firstTurn?: {
    /** The turn that it is an alternative to. */
    turnId?: string;
    settings?: Partial<Settings>;
    model?: Model;
    revise?: (planned: PlannedTurn) => Promise<PlannedTurn>;
  };
  /** The user wrote the first request. The run ends with its reply, and no tool runs. */
  isEdited?: boolean;
}

const STOP_AT_CALLS: Hooks = {
  afterModel: ({ assistantMessage }) => ({ stop: makesCalls(assistantMessage) }),
};

const makesCalls = (reply: Message) => partsOf(reply, "tool-call").length > 0;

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

async function chat(host: Host, run: ActiveRun, request: RunRequest): Promise<void> {
  const { input, asItStands, firstTurn, isEdited } = request;
  const { conversation } = run;
  let override = firstTurn;
  let isOneOff = false;
  conversation.update({ lastRun: undefined });
  const { status, error } = await new Lane(run, conversation.branch()).drive({
    input,
    asItStands,
    hooks: isEdited ? [STOP_AT_CALLS] : [],
    async planTurn(history) {
      const { turnId, settings, model: standIn, revise } = override ?? {};
      override = undefined;
      isOneOff = Object.keys(settings ?? {}).length > 0;
      const scope = conversation.toolScope();
      const wanted = { ...scope, settings: { ...scope.settings, ...settings } };
      const planned = await planTurn(host, wanted, { history, turnId, standIn });
      return revise?.(planned) ?? planned;
    },
    clear: (call, { toolCallId }) => new CallGate(host, run, call, toolCallId).clear(),
    annotate(message) {
      annotate(conversation, message);
      if (isOneOff && message.turn) message.turn.oneOff = true;
      if (isEdited) markEdited(message);
    },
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

function markEdited(reply: Message): void {
  const { turn } = reply;
  if (!turn) return;
  turn.editedRequest = true;
  const message = say`These calls were not run, because the request was edited.`;
  if (makesCalls(reply)) turn.notices = [...(turn.notices ?? []), { code: "edited-request", message }];
}
