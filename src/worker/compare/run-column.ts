import { newId } from "../../agent/id.ts";
import { batchDelta } from "../../agent/live-reply.ts";
import { runAgent } from "../../agent/loop/run-agent.ts";
import type { FileChanges, Message } from "../../agent/message.ts";
import type { ExchangeLog } from "../../agent/model.ts";
import type { ReplyDelta } from "../../agent/protocol.ts";
import { findingsOf } from "../../analysis/findings/index.ts";
import { turnAt } from "../../analysis/turn-record.ts";
import { recordExchange } from "../../wire/recorder.ts";
import type { LoadedConversation } from "../conversations/loaded-conversation.ts";
import { filesOf, type Workspace } from "../conversations/workspace.ts";
import type { Host } from "../host.ts";
import { planTurn } from "../runs/plan-turn.ts";
import { ColumnTools } from "./column-tools.ts";
import type { SharedResults } from "./shared-results.ts";
import { variantChanges } from "./variant-settings.ts";
import type { Column } from "./view.ts";

const BATCH_MS = 48;

export interface Trunk {
  conversation: LoadedConversation;
  /** The branch that every column continues. */
  history: Message[];
  shared: SharedResults;
  signal: AbortSignal;
}

/** Runs a variant as a branch of the conversation, filling in `column` as it goes. It never rejects. */
export async function runColumn(
  host: Host,
  { conversation, history, shared, signal }: Trunk,
  column: Column,
  index: number,
): Promise<void> {
  const conversationId = conversation.id;
  const { settings: own } = conversation.header;
  const settings = { ...own, ...variantChanges(own, column.variant) };
  const tools = new ColumnTools(host, shared, { conversationId, toolCallId: column.askId, signal });
  const branch = () => [...history, ...column.messages];
  const openLogs = new Set<ExchangeLog>();
  let changes: FileChanges | undefined;
  const workspace: Workspace = {
    files: () => filesOf(branch(), changes),
    write: (path, content) => void (changes = { ...changes, [path]: content }),
  };
  let batch: ReplyDelta[] = [];

  function show(): void {
    batch = [];
    host.publish("compare", { type: "column", index, column: { ...column } });
  }

  function add(message: Message): void {
    for (const log of openLogs) log.end();
    const { leafId } = conversation.header;
    conversation.add(message);
    // Until the user chooses, the conversation follows the first column and not the quickest.
    if (index > 0 && conversation.header.leafId !== leafId) conversation.update({ leafId });
    if (tools.settle(message)) column.reused = [...column.reused, message.id];
    column.messages = [...column.messages, message];
    show();
  }

  function noteFindings(): void {
    const all = branch();
    const turn = turnAt(
      all,
      all.findLastIndex((message) => message.role === "assistant"),
    );
    const found = findingsOf({ ...turn, setup: conversation.setups.get(turn.message.turn?.setupId ?? "") })
      .filter(({ title }) => !column.findings.some((known) => known.title === title))
      .map(({ severity, title, explanation }) => ({ severity, title, explanation }));
    column.findings = [...column.findings, ...found];
  }

  const { status, error } = await runAgent({
    history,
    signal,
    keepEmptyTurns: true,
    async planTurn() {
      const { plan, setup, available } = await planTurn(host, { conversationId, settings, workspace });
      tools.available = available;
      conversation.addSetup(setup);
      return { ...plan, tools: plan.tools.map((tool) => tools.wrap(tool)) };
    },
    approve: (call) => tools.approve(call),
    annotate(message) {
      if (message.environment) message.environment.mode = settings.mode;
      if (changes) message.fileChanges = changes;
      changes = undefined;
    },
    onEvent(event) {
      if (event.type === "message-added") add(event.message);
      if (event.type === "turn-finished") noteFindings();
    },
    onDelta(delta) {
      if (batch.length === 0)
        setTimeout(
          () =>
            batch.length > 0 && host.publish("compare", { type: "deltas", index, deltas: batch.splice(0) }),
          BATCH_MS,
        );
      batchDelta(batch, delta);
    },
    recordExchange(messageId, request) {
      const { exchange, pieces, log } = recordExchange(messageId, request);
      conversation.wire.saveExchange(exchange, { pieces, ended: false });
      const saving: ExchangeLog = {
        ...log,
        end(failure) {
          if (!openLogs.delete(saving)) return;
          log.end(failure);
          conversation.wire.saveExchange(exchange, { ended: true });
        },
      };
      openLogs.add(saving);
      return saving;
    },
    recordTraffic: (messageId, toolCallId, traffic) =>
      conversation.wire.saveRpc({ ...traffic, id: newId(), messageId, toolCallId, at: Date.now() }),
  });
  tools.settle();
  column.status = status;
  if (status === "failed") column.failure = error;
  show();
}
