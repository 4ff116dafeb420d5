import { type Accessor, createMemo, createSignal } from "solid-js";
import { settingKey, worker } from "../../worker/client.ts";
import type { ToolEntry } from "../../worker/tools/view.ts";
import { createQuery } from "../kit/query.ts";
import { reportFailure } from "../kit/toast.ts";
import { pendingRecords } from "../state/activity.ts";
import { changeSettings, conversation, conversationId, settings } from "../state/conversation.ts";
import { createTopic } from "../state/topic.ts";
import { withSetting } from "./tool-groups.ts";

/** Counts changes to the choices about approvals, which live in the profile and so have no event. */
const [choices, setChoices] = createSignal(0);
// Another tab may have made one.
addEventListener("focus", () => setChoices((count) => count + 1));

/** The open conversation's tools, kept current. */
export function createToolEntries(place: "browser" | "mcp"): Accessor<ToolEntry[]> {
  const servers = createTopic("mcp-servers", []);
  const wording = createMemo(() => {
    const { protocol, dialect, tools, userTools } = conversation().settings;
    return JSON.stringify([protocol, dialect, tools, userTools]);
  });
  const entries = createQuery(
    // An approval's answer may have been "always".
    () => ({
      id: conversationId(),
      causes: [wording(), choices(), pendingRecords(), place === "mcp" && servers()],
    }),
    ({ id }) => worker.tools.list(id, place),
  );
  return () => entries() ?? [];
}

export function switchTools(entries: readonly ToolEntry[], enabled: boolean): void {
  const keys = entries.map(settingKey);
  void changeSettings({ tools: withSetting(settings().tools, keys, { enabled }) });
}

export function reword(entry: ToolEntry, text: string): Promise<void> {
  return changeSettings({
    tools: withSetting(settings().tools, [settingKey(entry)], {
      description: text === entry.description ? undefined : text,
    }),
  });
}

export function restoreWording(entry: ToolEntry): Promise<void> {
  const own = { name: undefined, description: undefined, parameters: undefined };
  return changeSettings({ tools: withSetting(settings().tools, [settingKey(entry)], own) });
}

export async function chooseApproval({ key }: ToolEntry, asks: boolean): Promise<void> {
  await worker.tools.setAsks(conversationId(), key, asks).catch(reportFailure);
  setChoices((count) => count + 1);
}
