import { clip } from "../../agent/clip.ts";
import { FailureError } from "../../agent/failure.ts";
import { type Message, partsOf, textOf } from "../../agent/message.ts";
import { calledKey } from "../../agent/tool.ts";
import { writtenInput } from "../../analysis/turn-record.ts";
import type { LoadedConversation } from "../conversations/loaded-conversation.ts";
import type { Host } from "../host.ts";
import { beginRun } from "../runs/begin-run.ts";
import { Lane } from "../runs/lane.ts";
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
  const series: SampleSeries = {
    conversationId: conversation.id,
    messageId,
    toolKey: wanted,
    results,
  };
  const run = await beginRun(host, conversation);
  try {
    while (results.length < SAMPLES && results.at(-1)?.outcome !== "failed") {
      const lane = new Lane(run, history);
      host.publish("samples", { ...series, results: [...results], laneId: lane.id });
      const { messages, error, status } = await lane.drive({
        hooks: [{ afterModel: () => ({ stop: true }) }],
        planTurn: () => planTurn(host, conversation.toolScope(), { history, turnId: messageId }),
      });
      const reply = messages.slice(history.length).find(({ role }) => role === "assistant");
      if (!reply && status === "failed" && error) throw new FailureError(error);
      if (!reply || run.signal.aborted) break;
      results.push(judge(reply, wanted));
    }
  } finally {
    host.publish("samples", series);
    await run.end();
  }
}

function judge(reply: Message, wanted: string): Sample {
  const sample = (outcome: Sample["outcome"], text: string) => ({
    messageId: reply.id,
    outcome,
    summary: clip(text, 200),
  });
  if (reply.turn?.failure) return sample("failed", reply.turn.failure.message);
  const calls = partsOf(reply, "tool-call");
  const hit = calls.find((call) => calledKey(call) === wanted);
  const call = hit ?? calls[0];
  if (!call) return sample("no-call", textOf(reply));
  return sample(
    hit ? (hit.mistake ? "miscalled" : "called") : "other-tool",
    `${call.toolName} ${writtenInput(call)}`,
  );
}
