import { createMessage } from "../../agent/message.ts";
import type { Settings } from "../../agent/settings.ts";
import { definitionOf } from "../../agent/tool.ts";
import { titleOf } from "../../formats/title-of.ts";
import type { Host } from "../host.ts";
import type { RunsApi } from "./api.ts";
import { createModel, isOn, listTools, requireModel } from "./plan-turn.ts";
import { type RunRequest, startRun } from "./start-run.ts";

export default function runsFeature(host: Host) {
  const { conversations } = host;

  /** Runs an assistant message's turn again as a new branch. `settings` stay changed; `firstTurn` does not. */
  async function rerun(
    id: string,
    messageId: string,
    { settings = {}, firstTurn }: { settings?: Partial<Settings> } & Pick<RunRequest, "firstTurn">,
  ) {
    const conversation = await conversations.get(id);
    const { parentId } = conversation.message(messageId);
    if (!firstTurn?.model) requireModel({ ...conversation.header.settings, ...settings });
    return startRun(host, conversation, {
      firstTurn,
      prepare() {
        conversation.changeSettings(settings);
        conversation.update({ leafId: parentId });
      },
    });
  }

  const api: RunsApi = {
    async send(id, content) {
      const conversation = await conversations.get(id);
      requireModel(conversation.header.settings);
      const input = [createMessage("user", content)];
      const prepare = () =>
        conversation.update({ draft: undefined, title: conversation.header.title || titleOf(input) });
      await startRun(host, conversation, { input, prepare });
    },

    async resume(id) {
      const conversation = await conversations.get(id);
      requireModel(conversation.header.settings);
      await startRun(host, conversation, {
        prepare() {
          const last = conversation.branch().findLast((message) => message.role !== "tool");
          const spoilt = last?.turn && (last.turn.failure !== undefined || last.content.length === 0);
          if (spoilt) conversation.update({ leafId: last.parentId });
        },
      });
    },

    async regenerate(id, messageId, settings) {
      await rerun(id, messageId, { settings });
    },

    stop: (id) => Promise.resolve(conversations.stop(id)),
    contextLimit: async (choice) => (await createModel(host, choice)).facts?.().contextLimit,

    async enabledTools(id) {
      const scope = (await conversations.get(id)).toolScope();
      const { available } = await listTools(host, scope);
      return available.filter((entry) => isOn(entry, scope.settings)).map(({ tool }) => definitionOf(tool));
    },
  };

  return { api, rerun };
}
