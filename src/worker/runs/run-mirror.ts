import type { RunEvent } from "../../agent/events.ts";
import { newId } from "../../agent/id.ts";
import { batchDelta } from "../../agent/live-reply.ts";
import type { Message } from "../../agent/message.ts";
import type { ExchangeLog, SentRequest } from "../../agent/model.ts";
import type { ReplyDelta } from "../../agent/protocol.ts";
import type { RpcTraffic } from "../../agent/tool.ts";
import { recordExchange } from "../../wire/recorder.ts";
import type { LoadedConversation } from "../conversations/loaded-conversation.ts";
import type { RunState } from "../conversations/view.ts";

/** About two frames. */
const BATCH_MS = 32;

/** Half of the second of text that a crash may cost. */
const JOURNAL_MS = 500;

/** Carries a run into its conversation: messages, the live reply in batches, the wire, and the crash journal. */
export class RunMirror {
  readonly #conversation: LoadedConversation;
  readonly #openLogs = new Set<ExchangeLog>();
  #batch: ReplyDelta[] = [];
  #batchTimer: ReturnType<typeof setTimeout> | undefined;
  #journalTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(conversation: LoadedConversation) {
    this.#conversation = conversation;
    conversation.setRun({});
    this.#writeJournal();
  }

  onEvent(event: RunEvent): void {
    const { turn, call } = this.#conversation.run ?? {};
    switch (event.type) {
      case "message-added":
        return this.#add(event.message);
      case "turn-started": {
        const { messageId, protocol, model, setupId } = event;
        this.#conversation.setRun({ turn: { messageId, protocol, model, setupId, startedAt: Date.now() } });
        return this.#writeJournal();
      }
      case "status-notice": {
        const { type: _type, ...notice } = event;
        return turn && this.#show({ notice });
      }
      case "tool-started":
        this.#conversation.setRun({ call: { toolCallId: event.toolCall.toolCallId, startedAt: Date.now() } });
        return this.#writeJournal();
      case "tool-updated":
        return call && this.#show({ call: { ...call, progress: event.update } });
      case "tool-finished":
        return this.#conversation.setRun({});
      default:
    }
  }

  onDelta(delta: ReplyDelta): void {
    batchDelta(this.#batch, delta);
    if (this.#batchTimer === undefined) this.#flushAndWait();
  }

  recordExchange(messageId: string, request: SentRequest): ExchangeLog {
    const { wire } = this.#conversation;
    const { exchange, pieces, log } = recordExchange(messageId, request);
    wire.saveExchange(exchange, { pieces, ended: false });
    const saving: ExchangeLog = {
      ...log,
      end: (failure) => {
        if (!this.#openLogs.delete(saving)) return;
        log.end(failure);
        wire.saveExchange(exchange, { ended: true });
      },
    };
    this.#openLogs.add(saving);
    return saving;
  }

  recordTraffic(messageId: string, toolCallId: string, traffic: RpcTraffic): void {
    this.#conversation.wire.saveRpc({ ...traffic, id: newId(), messageId, toolCallId, at: Date.now() });
  }

  close(): void {
    clearTimeout(this.#batchTimer);
    clearTimeout(this.#journalTimer);
    this.#conversation.queue.add({ store: "journals", value: undefined });
    this.#conversation.setRun(undefined);
  }

  #add(message: Message): void {
    // The finished message holds everything that was still waiting.
    this.#batch = [];
    for (const log of this.#openLogs) log.end();
    this.#conversation.add(message);
    if (message.fileChanges) this.#conversation.update({ pendingFiles: undefined });
  }

  #show(change: RunState): void {
    this.#conversation.setRun({ ...this.#conversation.run, ...change });
  }

  /** The first delta after a pause goes out at once; those that follow wait for the timer. */
  #flushAndWait(): void {
    this.#batchTimer = undefined;
    if (this.#batch.length === 0) return;
    if (this.#conversation.run?.notice) this.#show({ notice: undefined });
    this.#conversation.pushDeltas(this.#batch.splice(0));
    this.#batchTimer = setTimeout(() => this.#flushAndWait(), BATCH_MS);
    this.#journalTimer ??= setTimeout(() => this.#writeJournal(), JOURNAL_MS);
  }

  #writeJournal(): void {
    clearTimeout(this.#journalTimer);
    this.#journalTimer = undefined;
    const { run, reply: parts, queue } = this.#conversation;
    const turn = run?.turn;
    const reply = turn && {
      messageId: turn.messageId,
      protocol: turn.protocol,
      model: turn.model,
      setupId: turn.setupId,
      parts,
    };
    queue.add({
      store: "journals",
      value: { savedAt: Date.now(), reply, toolCallId: run?.call?.toolCallId },
    });
  }
}
