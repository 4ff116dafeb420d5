import { toolKey } from "../../agent/tool.ts";
import type { ConversationData } from "../../formats/conversation.ts";
import conversationsFeature from "../conversations/feature.ts";
import { isCapture } from "../conversations/is-capture.ts";
import type { Host } from "../host.ts";

/** A tool that the user keeps switched off stays off in a conversation from a file, unless the file sets it. */
export async function withSwitchesKept(host: Host, data: ConversationData): Promise<ConversationData> {
  const { settings, origin } = data.conversation;
  // Another agent's conversation starts with none of our tools anyway.
  if (isCapture(origin)) return data;
  const { tools: usual } = await host.feature(conversationsFeature).newSettings();
  const own = new Set(settings.userTools.map(toolKey));
  const off = Object.keys(usual)
    .filter((key) => usual[key]?.enabled === false && !own.has(key))
    .map((key) => [key, { enabled: false, ...settings.tools[key] }] as const);
  const tools = { ...settings.tools, ...Object.fromEntries(off) };
  return { ...data, conversation: { ...data.conversation, settings: { ...settings, tools } } };
}
