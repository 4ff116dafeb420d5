import { readEnvironment } from "../../agent/environment.ts";
import { resumption } from "../../agent/interruption.ts";
import { createMessage, isFromUser, type Message, textOf } from "../../agent/message.ts";
import { changesOnlyApi, type ModelChoice } from "../../agent/settings.ts";
import type { Variant } from "../../evals/run-trial.ts";
import { titleOf } from "../../formats/title-of.ts";
import type { LoadedConversation } from "../conversations/loaded-conversation.ts";
import type { Host } from "../host.ts";
import { annotate } from "../runs/annotate.ts";
import { beginRun } from "../runs/begin-run.ts";
import { Lane } from "../runs/lane.ts";
import { requireModel } from "../runs/plan-turn.ts";
import { runColumn } from "./run-column.ts";
import { SharedResults } from "./shared-results.ts";
import { variantChanges } from "./variant-settings.ts";
import type { Column } from "./view.ts";

/** A new message for the end of the open branch, or an assistant's turn to replay. */
export type Start = { text: string } | { messageId: string };

/** Each column is saved as a branch of the conversation, so nothing is lost with the comparison. */
export default function compareFeature(host: Host) {
  /** The end of each comparison that is under way, by conversation. */
  const endings = new Map<string, Promise<unknown>>();

  const api = {
    /** Resolves once the comparison has begun. It is the conversation's run, so `runs.stop` ends it. */
    async start(conversationId: string, from: Start, variants: Variant[]): Promise<void> {
      const conversation = await host.conversations.get(conversationId);
      const modelOf = (variant: Variant) => requireModel({ ...conversation.header.settings, ...variant });
      for (const variant of variants) modelOf(variant);
      if ("messageId" in from) conversation.message(from.messageId);
      const run = await beginRun(host, conversation);
      const { history, recorded } =
        "text" in from ? addQuestion(conversation, from.text) : cutBefore(conversation, from.messageId);
      const start = {
        run,
        history,
        turnId: "messageId" in from ? from.messageId : undefined,
        shared: new SharedResults(recorded),
        comparesApis: conversation.toolScope().isForeign === true && differInApi(variants.map(modelOf)),
      };

      const lanes = variants.map((variant) => {
        const lane = new Lane(run, history);
        const column: Column = {
          laneId: lane.id,
          variant,
          status: "running",
          messages: [],
          reused: [],
          findings: [],
        };
        return { lane, column };
      });
      const asked = history.findLast(isFromUser);
      const columns = lanes.map(({ column }) => column);
      const comparison = { conversationId, question: asked ? textOf(asked) : "", columns };
      host.publish("compare", { type: "started", comparison });

      // Local columns run one after another, so each model loads once and no column's time includes a wait.
      let engineFree: Promise<unknown> = Promise.resolve();
      const ends = lanes.map(({ lane, column }) => {
        const drive = () => runColumn(host, start, lane, column);
        return modelOf(column.variant).kind === "endpoint" ? drive() : (engineFree = engineFree.then(drive));
      });
      const ending = Promise.all(ends).finally(() => {
        endings.delete(conversationId);
        return run.end();
      });
      endings.set(conversationId, ending);
    },

    /** Opens a column's branch, given its last message. With its variant, the comparison ends and those settings stay. */
    async open(conversationId: string, lastId: string, adopted?: Variant): Promise<void> {
      const conversation = await host.conversations.get(conversationId);
      if (adopted && endings.has(conversationId)) {
        host.conversations.stop(conversationId);
        await endings.get(conversationId);
      }
      // A column can be looked at while the others still stream.
      if (!endings.has(conversationId)) conversation.requireIdle();
      // The column may have grown since the page saw it, or the user may have gone on with it.
      const leafId = conversation.leafUnder(lastId);
      if (adopted) conversation.changeSettings(variantChanges(conversation.header.settings, adopted));
      conversation.update({ leafId });
    },
  };
  return { api };
}

/** Whether one model is asked through two APIs. */
function differInApi(models: ModelChoice[]): boolean {
  return models.some((one) => models.some((other) => changesOnlyApi(one, other)));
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
  const rest = conversation.branchThrough(messageId).slice(history.length);
  const end = rest.findIndex(isFromUser);
  return { history, recorded: end < 0 ? rest : rest.slice(0, end) };
}
