import { clip } from "../../agent/clip.ts";
import { FailureError } from "../../agent/failure.ts";
import { runAgent } from "../../agent/loop/run-agent.ts";
import { type Message, partsOf, textOf } from "../../agent/message.ts";
import { toolKey } from "../../agent/tool.ts";
import { writtenInput } from "../../analysis/turn-record.ts";
import { recordExchange, type Recording } from "../../wire/recorder.ts";
import type { LoadedConversation } from "../conversations/loaded-conversation.ts";
import type { Host } from "../host.ts";
import { claimRun } from "../runs/claim-run.ts";
import { planTurn } from "../runs/plan-turn.ts";
import type { Sample, SampleSeries } from "./views.ts";

const SAMPLES = 5;

/**
 * Asks for a turn's reply five more times, with today's settings, and counts those that call a tool.
 * No tool runs. Each reply is kept as a branch with its exchange, and the open branch stays open.
 */
export async function sampleReplies(
  host: Host,
  conversation: LoadedConversation,
  messageId: string,
  wanted: string,
): Promise<void> {
  const history = conversation.tree.branchTo(conversation.message(messageId).parentId);
  const results: Sample[] = [];
  const series: Omit<SampleSeries, "running"> = {
    conversationId: conversation.id,
    messageId,
    toolKey: wanted,
    planned: SAMPLES,
    results,
  };
  // It counts as a run, so that Stop ends the series and nothing else changes the branch meanwhile.
  const claim = await claimRun(host, conversation);
  const { signal } = claim;
  conversation.setRun({});
  try {
    while (results.length < SAMPLES && results.at(-1)?.outcome !== "failed") {
      host.publish("samples", { ...series, results: [...results], running: true });
      const reply = await askOnce(host, conversation, history, signal);
      if (!reply || signal.aborted) break;
      results.push(judge(reply, wanted));
    }
  } finally {
    host.publish("samples", { ...series, running: false });
    conversation.setRun(undefined);
    // With a reply, the page gets a whole view, and with it the turn's new siblings.
    conversation.apply({ type: "run", reply: [] });
    await claim.release();
  }
}

async function askOnce(
  host: Host,
  conversation: LoadedConversation,
  history: Message[],
  signal: AbortSignal,
): Promise<Message | undefined> {
  const recordings: Recording[] = [];
  const { messages, error, status } = await runAgent({
    history,
    signal,
    keepEmptyTurns: true,
    hooks: [{ afterModel: () => ({ stop: true }) }],
    async planTurn() {
      const { plan, setup } = await planTurn(host, conversation.toolScope());
      conversation.addSetup(setup);
      return plan;
    },
    recordExchange(id, request) {
      const recording = recordExchange(id, request);
      recordings.push(recording);
      return recording.log;
    },
  });
  const added = messages.slice(history.length);
  for (const { exchange, pieces } of recordings)
    conversation.wire.saveExchange(exchange, { pieces, ended: true });
  for (const message of added) conversation.add(message);
  const reply = added.find(({ role }) => role === "assistant");
  if (!reply && status === "failed" && error) throw new FailureError(error);
  return reply;
}

function judge(reply: Message, wanted: string): Sample {
  const sample = (outcome: Sample["outcome"], text: string) => ({
    messageId: reply.id,
    outcome,
    summary: clip(text, 200),
  });
  if (reply.turn?.failure) return sample("failed", reply.turn.failure.message);
  const calls = partsOf(reply, "tool-call");
  const hit = calls.find(({ toolName: name, server }) => toolKey({ name, server }) === wanted);
  const call = hit ?? calls[0];
  if (!call) return sample("no-call", textOf(reply));
  return sample(
    hit ? (hit.mistake ? "miscalled" : "called") : "other-tool",
    `${call.toolName} ${writtenInput(call)}`,
  );
}
