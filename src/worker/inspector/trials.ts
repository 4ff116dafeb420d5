import { clip } from "../../agent/clip.ts";
import { FailureError } from "../../agent/failure.ts";
import { runAgent } from "../../agent/loop/run-agent.ts";
import { type Message, partsOf, textOf } from "../../agent/message.ts";
import { toolKey } from "../../agent/tool.ts";
import { writtenInput } from "../../analysis/turn-record.ts";
import { recordExchange, type Recording } from "../../wire/recorder.ts";
import type { Session } from "../conversations/session.ts";
import type { Host } from "../host.ts";
import { occupy } from "../runs/occupy.ts";
import { planTurn } from "../runs/plan-turn.ts";
import type { Trial, Trials } from "./views.ts";

const TRIALS = 5;

/**
 * Asks for a turn's reply five more times, with today's settings, and counts those that call a tool.
 * No tool runs. Each reply is kept as a branch with its exchange, and the open branch stays open.
 */
export async function runTrials(
  host: Host,
  session: Session,
  messageId: string,
  wanted: string,
): Promise<void> {
  const history = session.tree.branchTo(session.message(messageId).parentId);
  const results: Trial[] = [];
  const series: Omit<Trials, "running"> = {
    conversationId: session.id,
    messageId,
    toolKey: wanted,
    planned: TRIALS,
    results,
  };
  // It counts as a run, so that Stop ends the series and nothing else changes the branch meanwhile.
  const occupation = await occupy(host, session);
  const { signal } = occupation;
  session.setRun({});
  try {
    while (results.length < TRIALS && results.at(-1)?.outcome !== "failed") {
      host.publish("trials", { ...series, results: [...results], running: true });
      const reply = await askOnce(host, session, history, signal);
      if (!reply || signal.aborted) break;
      results.push(judge(reply, wanted));
    }
  } finally {
    host.publish("trials", { ...series, running: false });
    session.setRun(undefined);
    // With a reply, the page gets a whole view, and with it the turn's new siblings.
    session.apply({ type: "run", reply: [] });
    await occupation.release();
  }
}

async function askOnce(
  host: Host,
  session: Session,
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
      const { plan, setup } = await planTurn(host, session.toolScope());
      session.addSetup(setup);
      return plan;
    },
    recordExchange(id, request) {
      const recording = recordExchange(id, request);
      recordings.push(recording);
      return recording.log;
    },
  });
  const added = messages.slice(history.length);
  for (const { exchange, pieces } of recordings) session.wire.saveExchange(exchange, { pieces, ended: true });
  for (const message of added) session.add(message);
  const reply = added.find(({ role }) => role === "assistant");
  if (!reply && status === "failed" && error) throw new FailureError(error);
  return reply;
}

function judge(reply: Message, wanted: string): Trial {
  const trial = (outcome: Trial["outcome"], text: string) => ({
    messageId: reply.id,
    outcome,
    summary: clip(text, 200),
  });
  if (reply.turn?.failure) return trial("failed", reply.turn.failure.message);
  const calls = partsOf(reply, "tool-call");
  const hit = calls.find(({ toolName: name, server }) => toolKey({ name, server }) === wanted);
  const call = hit ?? calls[0];
  if (!call) return trial("no-call", textOf(reply));
  return trial(
    hit ? (hit.mistake ? "miscalled" : "called") : "other-tool",
    `${call.toolName} ${writtenInput(call)}`,
  );
}
