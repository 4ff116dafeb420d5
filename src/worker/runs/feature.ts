import { createMessage } from "../../agent/message.ts";
import type { Settings } from "../../agent/settings.ts";
import { definitionOf } from "../../agent/tool.ts";
import { titleOf } from "../../formats/title-of.ts";
import type { Host } from "../host.ts";
import type { RunsApi } from "./api.ts";
import { createModel, isOn, listTools, requireModel } from "./plan-turn.ts";
import { type RunRequest, startRun } from "./start-run.ts";

export default function runsFeature(host: Host) {
  const { sessions } = host;

  /** Runs an assistant message's turn again as a new branch. `settings` stay changed; `firstTurn` does not. */
  async function rerun(
    id: string,
    messageId: string,
    { settings = {}, firstTurn }: { settings?: Partial<Settings> } & Pick<RunRequest, "firstTurn">,
  ) {
    const session = await sessions.get(id);
    const { parentId } = session.message(messageId);
    if (!firstTurn?.model) requireModel({ ...session.conversation.settings, ...settings });
    return startRun(host, session, {
      firstTurn,
      prepare() {
        session.changeSettings(settings);
        session.update({ leafId: parentId });
      },
    });
  }

  const api: RunsApi = {
    async send(id, content) {
      const session = await sessions.get(id);
      requireModel(session.conversation.settings);
      const input = [createMessage("user", content)];
      const prepare = () =>
        session.update({ draft: undefined, title: session.conversation.title || titleOf(input) });
      await startRun(host, session, { input, prepare });
    },

    async resume(id) {
      const session = await sessions.get(id);
      requireModel(session.conversation.settings);
      await startRun(host, session, {
        prepare() {
          const last = session.branch().findLast((message) => message.role !== "tool");
          const spoilt = last?.turn && (last.turn.failure !== undefined || last.content.length === 0);
          if (spoilt) session.update({ leafId: last.parentId });
        },
      });
    },

    async regenerate(id, messageId, settings) {
      await rerun(id, messageId, { settings });
    },

    stop: (id) => Promise.resolve(sessions.stop(id)),
    contextLimit: async (choice) => (await createModel(host, choice)).facts?.().contextLimit,

    async enabledTools(id) {
      const scope = (await sessions.get(id)).toolScope();
      const { available } = await listTools(host, scope);
      return available.filter((entry) => isOn(entry, scope.settings)).map(({ tool }) => definitionOf(tool));
    },
  };

  return { api, rerun };
}
