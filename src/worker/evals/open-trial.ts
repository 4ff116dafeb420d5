import { newId } from "../../agent/id.ts";
import { partsOf } from "../../agent/message.ts";
import { outputText } from "../../agent/model-text.ts";
import { say } from "../../agent/say.ts";
import type { UserTool } from "../../agent/settings.ts";
import { builtInTools } from "../../tools/built-in-tools.ts";
import type { Host } from "../host.ts";
import type { TrialRecord } from "./run-store.ts";

/** Makes a trial a conversation like any other, unless it is one already. Gives that one's id. */
export async function openTrial(
  { conversations }: Host,
  title: string,
  { messages, setup, wire }: TrialRecord,
  id = messages[0]?.id ?? newId(),
): Promise<string> {
  if (await conversations.bringBack(id)) return id;

  // The case's tools take the place of the page's, so that a turn can be run again with changes.
  const results = messages.flatMap((message) => partsOf(message, "tool-result"));
  const userTools = setup.tools.map((tool): UserTool => {
    const played = results.find(({ toolName, isError }) => toolName === tool.name && !isError);
    return { ...tool, body: { kind: "canned", result: played ? outputText(played.output) : "OK" } };
  });
  const foreign = builtInTools.filter(({ name }) => !userTools.some((tool) => tool.name === name));
  const tools = Object.fromEntries(foreign.map(({ name }) => [name, { enabled: false }]));
  const { maxIterations: _steps, ...settings } = { ...setup.settings, tools, userTools };

  const now = Date.now();
  const conversation = {
    id,
    title,
    settings,
    createdAt: now,
    updatedAt: now,
    leafId: messages.at(-1)?.id,
    checkpoints: [],
    origin: {
      format: "evaluation",
      label: say`A trial of a suite. Its tools give canned results.`,
      omissions: [],
    },
  };
  return (await conversations.add({ conversation, messages, setups: [setup], wire })).id;
}
