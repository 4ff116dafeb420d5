import { say } from "../../agent/say.ts";
import type { UserTool } from "../../agent/settings.ts";
import { toolKey } from "../../agent/tool.ts";
import { type DraftProblems, readDraft, type ToolDraft } from "../../tools/user/read-draft.ts";
import conversationsFeature from "../conversations/feature.ts";
import type { Host } from "../host.ts";
import { userGrantKey } from "./available-tools.ts";
import { runScript } from "./isolated-jobs.ts";

export async function checkDraft(
  host: Host,
  id: string,
  draft: ToolDraft,
  formerKey: string | undefined,
): Promise<{ tool?: UserTool; problems: DraftProblems }> {
  const { userTools } = (await host.conversations.get(id)).header.settings;
  // A tool that stands in for a captured server's keeps that server.
  const server = userTools.find((other) => toolKey(other) === formerKey)?.server;
  const rivals = userTools.filter((other) => other.server === server && toolKey(other) !== formerKey);
  const { tool, problems } = readDraft(
    draft,
    rivals.map(({ name }) => name),
  );
  const script = draft.body.kind === "script" ? await syntaxProblem(draft.body.source) : undefined;
  return { tool: script ? undefined : tool, problems: { ...problems, script } };
}

/** Gives the problems that kept it from being saved, or `undefined` once it is. */
export async function saveDraft(
  host: Host,
  id: string,
  draft: ToolDraft,
  formerKey: string | undefined,
): Promise<DraftProblems | undefined> {
  const { tool: written, problems } = await checkDraft(host, id, draft, formerKey);
  if (!written) return problems;
  const conversation = await host.conversations.get(id);
  const former = conversation.header.settings.userTools.find((other) => toolKey(other) === formerKey);
  const tool = { ...former, ...written };

  // A script that the user writes is approved by that. Editing an unapproved one, such as an import,
  // does not approve it.
  const { approvals } = host.profile;
  const isTrusted = former?.body.kind !== "script" || (await approvals.get(userGrantKey(former))) === "allow";
  if (tool.body.kind === "script" && isTrusted) await approvals.put(userGrantKey(tool), "allow");

  const { userTools, tools } = conversation.header.settings;
  // The editor's description is the one that counts, so an override of it is dropped.
  const { [formerKey ?? toolKey(tool)]: setting, ...others } = tools;
  await host.feature(conversationsFeature).api.changeSettings(id, {
    userTools: former
      ? userTools.map((other) => (toolKey(other) === formerKey ? tool : other))
      : [...userTools, tool],
    tools: { ...others, [toolKey(tool)]: { enabled: !former || (setting?.enabled ?? true) } },
  });
  return undefined;
}

/** A tool that the user already has gets the new definition, and keeps its result or script. */
export async function addTools(host: Host, id: string, added: UserTool[]): Promise<void> {
  const conversation = await host.conversations.get(id);
  const byKey = new Map(conversation.header.settings.userTools.map((tool) => [toolKey(tool), tool]));
  for (const tool of added) {
    const known = byKey.get(toolKey(tool));
    byKey.set(toolKey(tool), { ...known, ...tool, body: known?.body ?? tool.body });
  }
  await host.feature(conversationsFeature).api.changeSettings(id, { userTools: [...byKey.values()] });
}

export async function deleteTool(host: Host, id: string, key: string): Promise<void> {
  const conversation = await host.conversations.get(id);
  const { userTools, tools } = conversation.header.settings;
  // Its setting would otherwise pass to the built-in tool that it had replaced, and could switch that on.
  const { [key]: _setting, ...others } = tools;
  await host.feature(conversationsFeature).api.changeSettings(id, {
    userTools: userTools.filter((tool) => toolKey(tool) !== key),
    tools: others,
  });
}

let lastChecked: { source: string; problem: string | undefined } | undefined;

async function syntaxProblem(source: string): Promise<string | undefined> {
  // The editor asks again after a change to any field, and each check starts a thread.
  if (lastChecked?.source === source) return lastChecked.problem;
  const outcome = await runScript({ source, checkOnly: true }, new AbortController().signal);
  const problem = outcome.kind === "threw" ? say`Line ${outcome.line ?? 1}: ${outcome.message}` : undefined;
  lastChecked = { source, problem };
  return problem;
}
