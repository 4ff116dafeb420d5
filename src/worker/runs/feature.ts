import { createMessage, type Part } from "../../agent/message.ts";
import type { ModelChoice, Settings } from "../../agent/settings.ts";
import { definitionOf } from "../../agent/tool.ts";
import { titleOf } from "../../formats/title-of.ts";
import { branchWithout } from "../conversations/branching.ts";
import type { LoadedConversation } from "../conversations/loaded-conversation.ts";
import type { Host } from "../host.ts";
import { createModel, isOn, listTools, requireModel } from "./plan-turn.ts";
import { readAhead } from "./read-ahead.ts";
import { spoiltTurn } from "./spoilt-turn.ts";
import { type RunRequest, startRun } from "./start-run.ts";

export default function runsFeature(host: Host) {
  const { conversations } = host;
  /** What each conversation's latest run was asked to do. */
  const wishes = new WeakMap<LoadedConversation, string>();

  /** A double click asks twice for the same run. That is no error, since the wish is being met. */
  async function startOnce(conversation: LoadedConversation, wish: unknown[], request: RunRequest) {
    const text = JSON.stringify(wish);
    if (!conversations.runs.has(conversation.id)) wishes.set(conversation, text);
    else if (wishes.get(conversation) === text) return;
    await startRun(host, conversation, request);
  }

  /**
   * Runs an assistant message's turn again as a new branch. `settings` stay changed; `firstTurn` does not.
   * The new branch lacks the earlier messages that `without` names.
   */
  async function rerun(
    id: string,
    messageId: string,
    {
      settings = {},
      without = [],
      firstTurn,
    }: { settings?: Partial<Settings>; without?: string[] } & Pick<RunRequest, "firstTurn">,
  ) {
    const conversation = await conversations.get(id);
    const { parentId } = conversation.message(messageId);
    if (!firstTurn?.model) requireModel({ ...conversation.header.settings, ...settings });
    return startOnce(conversation, [messageId, settings, without, firstTurn?.settings], {
      firstTurn: { ...firstTurn, turnId: messageId },
      prepare() {
        conversation.changeSettings(settings);
        conversation.update({ leafId: branchWithout(conversation, parentId, without) });
      },
    });
  }

  /**
   * Each call resolves once the run has begun and its input is in the history. The `conversation`
   * topic tells the rest: a failure ends up in `conversation.lastRun`, and also in `turn.failure`
   * when a request failed. A call rejects only when nothing was added.
   */
  const api = {
    /** Adds a user message, clears the draft and runs. It is also how guidance is given. */
    async send(id: string, content: Part[]) {
      const conversation = await conversations.get(id);
      requireModel(conversation.header.settings);
      const input = [createMessage("user", content)];
      const prepare = () =>
        conversation.update({ draft: undefined, title: conversation.header.title || titleOf(input) });
      await startOnce(conversation, [input[0]?.id], { input, prepare });
    },

    /** Goes on from the end of the branch. After a failed turn, that turn becomes a side branch. */
    async resume(id: string) {
      const conversation = await conversations.get(id);
      requireModel(conversation.header.settings);
      await startOnce(conversation, ["resume"], {
        prepare() {
          const spoilt = spoiltTurn(conversation);
          if (spoilt) conversation.update({ leafId: spoilt.parentId });
        },
      });
    },

    /** Runs an assistant message's turn again as a new branch, after changing these settings. */
    regenerate: (id: string, messageId: string, settings?: Partial<Settings>) =>
      rerun(id, messageId, { settings }),

    /** For while a message is being typed. It does nothing unless the model runs in this browser. */
    readAhead: async (id: string) => readAhead(host, await conversations.get(id)),

    /** Also stops a run that another tab owns. */
    stop: (id: string) => Promise.resolve(conversations.stop(id)),

    /** The model's context limit, if it is known without a request. */
    contextLimit: async (choice: ModelChoice) => (await createModel(host, choice)).facts?.().contextLimit,

    /** The tools that are switched on, with their own descriptions. */
    async enabledTools(id: string) {
      const scope = (await conversations.get(id)).toolScope();
      const { available } = await listTools(host, scope);
      return available.filter((entry) => isOn(entry, scope.settings)).map(({ tool }) => definitionOf(tool));
    },
  };

  return { api, rerun };
}
