import { readEnvironment } from "../../agent/environment.ts";
import { FailureError } from "../../agent/failure.ts";
import { newId } from "../../agent/id.ts";
import { resumption } from "../../agent/interruption.ts";
import { createMessage, textOf, type Message } from "../../agent/message.ts";
import { say } from "../../agent/say.ts";
import { isFromUser } from "../../analysis/turn-record.ts";
import type { Variant } from "../../evals/run-trial.ts";
import { titleOf } from "../../formats/title-of.ts";
import type { LoadedConversation } from "../conversations/loaded-conversation.ts";
import type { Host } from "../host.ts";
import { annotate } from "../runs/annotate.ts";
import { claimRun } from "../runs/claim-run.ts";
import { requireModel } from "../runs/plan-turn.ts";
import { runColumn } from "./run-column.ts";
import { SharedResults } from "./shared-results.ts";
import { variantChanges } from "./variant-settings.ts";
import type { Column, Comparison } from "./view.ts";

/** A new message for the end of the open branch, or an assistant's turn to replay. */
export type Start = { text: string } | { messageId: string };

/** Each column is saved as a branch of the conversation, so nothing is lost with the comparison. */
export default function compareFeature(host: Host) {
  let current: { comparison: Comparison; ended: Promise<unknown> } | undefined;
  const isRunning = () => current?.comparison.columns.some(({ status }) => status === "running") ?? false;

  async function stop(): Promise<void> {
    if (current && isRunning()) host.conversations.stop(current.comparison.conversationId);
    await current?.ended;
  }

  const api = {
    stop,

    /** Ends the previous comparison, and resolves once this one has begun. */
    async start(conversationId: string, from: Start, variants: Variant[]): Promise<void> {
      const conversation = await host.conversations.get(conversationId);
      await stop();
      for (const variant of variants) requireModel({ ...conversation.header.settings, ...variant });
      if ("messageId" in from) conversation.message(from.messageId);
      // It counts as a run, so that no message and no other tab changes the conversation meanwhile.
      const claim = await claimRun(host, conversation);
      const { history, recorded } =
        "text" in from ? addQuestion(conversation, from.text) : cutBefore(conversation, from.messageId);
      conversation.setRun({});

      const asked = history.findLast(isFromUser);
      const columns = variants.map((variant): Column => ({
        variant,
        status: "running",
        messages: [],
        reused: [],
        findings: [],
        askId: `column-${newId()}`,
      }));
      const comparison = { conversationId, question: asked ? textOf(asked) : "", columns };
      host.publish("compare", { type: "started", comparison });
      const trunk = { conversation, history, shared: new SharedResults(recorded), signal: claim.signal };

      // Taking turns by column loads each local model once, and keeps the wait out of the times.
      let engineFree: Promise<unknown> = Promise.resolve();
      const ends = columns.map((column, index) => {
        const run = () => runColumn(host, trunk, column, index);
        const { kind } = requireModel({ ...conversation.header.settings, ...column.variant });
        return kind === "endpoint" ? run() : (engineFree = engineFree.then(run));
      });
      const ended = Promise.all(ends).then(() => {
        conversation.setRun(undefined);
        return claim.release();
      });
      current = { comparison, ended };
    },

    /** Opens a column's branch in its conversation; with `adopt`, its settings hold from then on. */
    async open(index: number, { adopt }: { adopt: boolean }): Promise<void> {
      const column = current?.comparison.columns[index];
      const leafId = column?.messages.at(-1)?.id;
      if (!current || !column || leafId === undefined) {
        throw new FailureError({
          code: "column-empty",
          message: say`That column has no reply.`,
          remedy: say`Run the comparison again.`,
        });
      }
      const conversation = await host.conversations.get(current.comparison.conversationId);
      // A column can be looked at while the others still stream.
      if (adopt || !isRunning()) await stop().then(() => conversation.requireIdle());
      if (adopt) conversation.changeSettings(variantChanges(conversation.header.settings, column.variant));
      conversation.update({ leafId, lastRun: undefined });
    },
  };
  return { api };
}

function addQuestion(
  conversation: LoadedConversation,
  text: string,
): { history: Message[]; recorded: Message[] } {
  const question = createMessage("user", text);
  for (const added of [...resumption(conversation.branch(), true), question]) {
    const { leafId } = conversation.header;
    const message = {
      ...added,
      ...(leafId && { parentId: leafId }),
      environment: readEnvironment(conversation.branch()),
    };
    annotate(conversation, message);
    conversation.add(message);
    conversation.update({ pendingFiles: undefined });
  }
  conversation.update({ lastRun: undefined, title: conversation.header.title || titleOf([question]) });
  return { history: conversation.branch(), recorded: [] };
}

/** What came before a turn, and that turn's run from there on. */
function cutBefore(
  conversation: LoadedConversation,
  messageId: string,
): { history: Message[]; recorded: Message[] } {
  const history = conversation.tree.branchTo(conversation.message(messageId).parentId);
  const open = conversation.branch();
  const branch =
    open[history.length]?.id === messageId
      ? open
      : conversation.tree.branchTo(conversation.tree.latestLeafUnder(messageId));
  const rest = branch.slice(history.length);
  const end = rest.findIndex(isFromUser);
  return { history, recorded: end < 0 ? rest : rest.slice(0, end) };
}
