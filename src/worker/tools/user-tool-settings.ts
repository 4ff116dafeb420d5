// A user's tool can take the name, and so the key, of a built-in tool or a server's. The setting of the
// tool that it covers is put aside meanwhile, so that neither ever gets the other's switch or wording.
import type { Settings, ToolSetting } from "../../agent/settings.ts";

type Tools = Settings["tools"];

const asideKey = (key: string) => `covered:${key}`;

/** For a user's tool that arrives at a key. */
export function putSetting(tools: Tools, key: string, setting: ToolSetting | undefined): Tools {
  const { [key]: covered, ...others } = tools;
  return { ...others, ...(covered && { [asideKey(key)]: covered }), ...(setting && { [key]: setting }) };
}

/** For a user's tool that leaves its key. */
export function takeSetting(tools: Tools, key: string): { setting?: ToolSetting; others: Tools } {
  const { [key]: setting, [asideKey(key)]: covered, ...others } = tools;
  return { setting, others: { ...others, ...(covered && { [key]: covered }) } };
}
