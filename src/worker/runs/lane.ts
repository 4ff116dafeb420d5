import type { RunEvent, RunResult } from "../../agent/events.ts";
import { newId } from "../../agent/id.ts";
import { batchDelta } from "../../agent/live-reply.ts";
import { runAgent } from "../../agent/loop/run-agent.ts";
import type { Clearance, RunOptions } from "../../agent/loop/run-options.ts";
import type { Message, ToolCallPart } from "../../agent/message.ts";
import type { ExchangeLog, SentRequest } from "../../agent/model.ts";
import type { ReplyDelta } from "../../agent/protocol.ts";
import { toolKey } from "../../agent/tool.ts";
import { recordExchange } from "../../wire/recorder.ts";
import type { LaneState } from "../conversations/run-state.ts";
import type { AvailableTool } from "../host.ts";
import type { ActiveRun } from "./begin-run.ts";
import type { ProposedCall } from "./call-gate.ts";
import type { PlannedTurn } from "./plan-turn.ts";

/** About two frames. */
const BATCH_MS = 32;

interface LaneOptions extends Pick<RunOptions, "input" | "asItStands" | "hooks" | "annotate" | "onEvent"> {
  planTurn(history: readonly Message[]): Promise<PlannedTurn>;
  clear?(call: ProposedCall, toolCall: ToolCallPart): Promise<Clearance>;
}

/** Runs the loop on one branch of a conversation, and keeps its messages, live reply, wire and journal. */
export class Lane {
  readonly id = newId();
  readonly #run: ActiveRun;
  readonly #history: Message[];
  readonly #openLogs = new Set<ExchangeLog>();
  #batch: ReplyDelta[] = [];
  #batchTimer: ReturnType<typeof setTimeout> | undefined;

  /** `history` is the branch that it continues. */
  constructor(run: ActiveRun, history: Message[]) {
    this.#run = run;
    this.#history = [...history];
    this.#setLanes([...this.#lanes, { id: this.id, leafId: history.at(-1)?.id, reply: [] }]);
  }

  /** Call it once. It never rejects. */
  async drive(options: LaneOptions): Promise<RunResult> {
    const { conversation, signal } = this.#run;
    let available: AvailableTool[] = [];
    let { settings } = conversation.header;
    const result = await runAgent({
      ...options,
      history: this.#history,
      signal,
      keepEmptyTurns: true,
      planTurn: async () => {
        ({ settings } = conversation.header);
        const planned = await options.planTurn(this.#history);
        available = planned.available;
        conversation.addSetup(planned.setup);
        return planned.plan;
      },
      clear({ tool, toolCall, input }) {
        const entry = available.findLast((candidate) => toolKey(candidate.tool) === toolKey(tool));
        return entry && options.clear?.({ entry, input, settings }, toolCall);
      },
      // A tool starts only once the journal says so, or a crash could hide that it ran.
      settle: () => (signal.aborted ? undefined : conversation.queue.settled()),
      onEvent: (event) => {
        options.onEvent?.(event);
        this.#follow(event);
      },
      recordExchange: (messageId, request) => this.#recordExchange(messageId, request),
      recordTraffic: (messageId, toolCallId, traffic) =>
        conversation.wire.saveRpc({ ...traffic, id: newId(), messageId, toolCallId, at: Date.now() }),
    });
    clearTimeout(this.#batchTimer);
    this.#setLanes(this.#lanes.filter(({ id }) => id !== this.id));
    return result;
  }

  get #lanes(): LaneState[] {
    return this.#run.conversation.run?.lanes ?? [];
  }

  #setLanes(lanes: LaneState[]): void {
    this.#run.conversation.changeRun({ type: "run", run: { lanes } });
    this.#run.saveJournal();
  }

  #show(change: Partial<LaneState>): void {
    this.#run.conversation.changeRun({ type: "lane", laneId: this.id, change });
  }

  #showAndSave(change: Partial<LaneState>): void {
    this.#show(change);
    this.#run.saveJournal();
  }

  #follow(event: RunEvent): void {
    const { turn, call } = this.#lanes.find(({ id }) => id === this.id) ?? {};
    switch (event.type) {
      case "reply-delta":
        batchDelta(this.#batch, event.delta);
        if (this.#batchTimer === undefined) this.#flushAndWait();
        return;
      case "message-added":
        return this.#add(event.message);
      case "turn-started": {
        const { messageId, protocol, dialect, model, setupId } = event;
        return this.#showAndSave({
          turn: { messageId, protocol, dialect, model, setupId, startedAt: Date.now() },
        });
      }
      case "status-notice": {
        const { type: _type, ...notice } = event;
        return turn && this.#show({ notice });
      }
      case "tool-started":
        return this.#showAndSave({ call: { toolCallId: event.toolCall.toolCallId, startedAt: Date.now() } });
      case "tool-updated":
        return call && this.#show({ call: { ...call, progress: event.update } });
      default:
    }
  }

  #add(message: Message): void {
    const { conversation } = this.#run;
    this.#history.push(message);
    // The finished message holds everything that was still waiting.
    this.#batch = [];
    for (const log of this.#openLogs) log.end();
    conversation.add(message, conversation.openLane?.id === this.id);
    this.#showAndSave({ leafId: message.id, turn: undefined, reply: [], notice: undefined, call: undefined });
  }

  /** The first delta after a pause goes out at once; those that follow wait for the timer. */
  #flushAndWait(): void {
    this.#batchTimer = undefined;
    if (this.#batch.length === 0) return;
    this.#run.conversation.changeRun({ type: "deltas", laneId: this.id, deltas: this.#batch.splice(0) });
    this.#run.saveJournalSoon();
    this.#batchTimer = setTimeout(() => this.#flushAndWait(), BATCH_MS);
  }

  #recordExchange(messageId: string, request: SentRequest): ExchangeLog {
    const { wire } = this.#run.conversation;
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
}
