import { readEnvironment } from "../../agent/environment.ts";
import { FailureError } from "../../agent/failure.ts";
import { newId } from "../../agent/id.ts";
import { resumption } from "../../agent/interruption.ts";
import { createMessage, textOf, type Message } from "../../agent/message.ts";
import { say } from "../../agent/say.ts";
import { isFromUser } from "../../analysis/turn-record.ts";
import type { Variant } from "../../evals/run-trial.ts";
import { titleOf } from "../../formats/title-of.ts";
import type { Session } from "../conversations/session.ts";
import type { Host } from "../host.ts";
import { annotate } from "../runs/annotate.ts";
import { occupy } from "../runs/occupy.ts";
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
    if (current && isRunning()) host.sessions.stop(current.comparison.conversationId);
    await current?.ended;
  }

  const api = {
    stop,

    /** Ends the previous comparison, and resolves once this one has begun. */
    async start(conversationId: string, from: Start, variants: Variant[]): Promise<void> {
      const session = await host.sessions.get(conversationId);
      await stop();
      for (const variant of variants) requireModel({ ...session.conversation.settings, ...variant });
      if ("messageId" in from) session.message(from.messageId);
      // It counts as a run, so that no message and no other tab changes the conversation meanwhile.
      const occupation = await occupy(host, session);
      const { history, recorded } =
        "text" in from ? addQuestion(session, from.text) : cutBefore(session, from.messageId);
      session.setRun({});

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
      const trunk = { session, history, shared: new SharedResults(recorded), signal: occupation.signal };

      // Taking turns by column loads each local model once, and keeps the wait out of the times.
      let engineFree: Promise<unknown> = Promise.resolve();
      const ends = columns.map((column, index) => {
        const run = () => runColumn(host, trunk, column, index);
        const { kind } = requireModel({ ...session.conversation.settings, ...column.variant });
        return kind === "endpoint" ? run() : (engineFree = engineFree.then(run));
      });
      const ended = Promise.all(ends).then(() => {
        session.setRun(undefined);
        return occupation.release();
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
      const session = await host.sessions.get(current.comparison.conversationId);
      // A column can be looked at while the others still stream.
      if (adopt || !isRunning()) await stop().then(() => session.requireIdle());
      if (adopt) session.changeSettings(variantChanges(session.conversation.settings, column.variant));
      session.update({ leafId, lastRun: undefined });
    },
  };
  return { api };
}

function addQuestion(session: Session, text: string): { history: Message[]; recorded: Message[] } {
  const question = createMessage("user", text);
  for (const added of [...resumption(session.branch(), true), question]) {
    const { leafId } = session.conversation;
    const message = {
      ...added,
      ...(leafId && { parentId: leafId }),
      environment: readEnvironment(session.branch()),
    };
    annotate(session, message);
    session.add(message);
    session.update({ pendingFiles: undefined });
  }
  session.update({ lastRun: undefined, title: session.conversation.title || titleOf([question]) });
  return { history: session.branch(), recorded: [] };
}

/** What came before a turn, and that turn's run from there on. */
function cutBefore(session: Session, messageId: string): { history: Message[]; recorded: Message[] } {
  const history = session.tree.branchTo(session.message(messageId).parentId);
  const open = session.branch();
  const branch =
    open[history.length]?.id === messageId
      ? open
      : session.tree.branchTo(session.tree.latestLeafUnder(messageId));
  const rest = branch.slice(history.length);
  const end = rest.findIndex(isFromUser);
  return { history, recorded: end < 0 ? rest : rest.slice(0, end) };
}
