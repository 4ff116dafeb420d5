import { say } from "../../agent/say.ts";
import { defaultSettings } from "../../agent/settings.ts";
import { readSnapshot } from "../../formats/snapshot/read-snapshot.ts";
import type { Host } from "../host.ts";
import { withSwitchesKept } from "../tools/imported-switches.ts";
import recording from "./example.json" with { type: "json" };
import type { ImportReport } from "./imports.ts";

/**
 * Adds the first screen's example, unless it is there already. `example.json` is a snapshot of a real
 * model's run, as exported: to change it, record another.
 */
export async function addExample(host: Host): Promise<ImportReport> {
  const { conversations } = host;
  const data = readSnapshot(recording);
  const { id, settings } = data.conversation;
  if (await conversations.bringBack(id)) return { ids: [id] };
  const modelId = data.messages.find(({ turn }) => turn)?.turn?.model.id ?? "";
  const label = say`Recorded with a real model, ${modelId}, on a slow CPU and without a grammar. Its XML call breaks off: open the finding to see why, then step to branch 2 to see the fix.`;
  const conversation = {
    ...data.conversation,
    updatedAt: Date.now(),
    // The user goes on with a model of their own, and without the limits that suited the small one.
    settings: { ...defaultSettings(), protocol: settings.protocol },
    origin: { format: "example", label, omissions: [] },
  };
  return { ids: [(await conversations.add(await withSwitchesKept(host, { ...data, conversation }))).id] };
}
