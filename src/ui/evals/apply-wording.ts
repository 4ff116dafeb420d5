import type { Settings } from "../../agent/settings.ts";
import { settings } from "../state/conversation.ts";
import { withSetting } from "../tools/tool-groups.ts";

/** The open conversation's tool settings with these words in them. Which tools are on stays as it is. */
export function withWording(wordings: Settings["tools"]): Settings["tools"] {
  return Object.entries(wordings).reduce(
    (tools, [key, { name, description, parameters }]) =>
      withSetting(tools, [key], { name, description, parameters }),
    settings().tools,
  );
}
