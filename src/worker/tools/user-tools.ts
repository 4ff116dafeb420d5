import { say } from "../../agent/say.ts";
import type { UserTool } from "../../agent/settings.ts";
import { toolKey } from "../../agent/tool.ts";
import type { DraftProblems, ToolDraft } from "../../tools/user/read-draft.ts";
import conversationsFeature from "../conversations/feature.ts";
import type { Host } from "../host.ts";
import { userGrantKey } from "./available-tools.ts";
import { runScript } from "./isolated-jobs.ts";

/** The editor's calls. `formerKey` is the tool that a draft replaces. */
export function userToolsApi(host: Host) {
  const settingsOf = async (id: string) => (await host.conversations.get(id)).header.settings;
  const { changeSettings } = host.feature(conversationsFeature).api;

  async function check(id: string, draft: ToolDraft, formerKey?: string) {
    const { readDraft } = await import("../../tools/user/read-draft.ts");
    const { userTools } = await settingsOf(id);
    // A tool that stands in for a captured server's keeps that server.
    const server = userTools.find((other) => toolKey(other) === formerKey)?.server;
    const rivals = userTools.filter((other) => other.server === server && toolKey(other) !== formerKey);
    const takenNames = rivals.map(({ name }) => name);
    const { tool, problems } = readDraft(draft, takenNames);
    const script = draft.body.kind === "script" ? await syntaxProblem(draft.body.source) : undefined;
    return { tool: script ? undefined : tool, problems: { ...problems, script } };
  }

  /** Gives the problems that kept it from being saved, or `undefined` once it is. */
  async function saveDraft(id: string, draft: ToolDraft, formerKey?: string) {
    const { tool: written, problems } = await check(id, draft, formerKey);
    if (!written) return problems;
    const conversation = await host.conversations.get(id);
    const former = conversation.header.settings.userTools.find((other) => toolKey(other) === formerKey);
    const tool = { ...former, ...written };

    // Writing a script approves it. Editing an unapproved one, such as an import, does not.
    const { approvals } = host.profile;
    const isTrusted =
      former?.body.kind !== "script" || (await approvals.get(userGrantKey(former))) === "allow";
    if (tool.body.kind === "script" && isTrusted) await approvals.put(userGrantKey(tool), "allow");

    const { userTools, tools } = conversation.header.settings;
    // The editor's description is the one that counts, so an override of it is dropped.
    const { [formerKey ?? toolKey(tool)]: setting, ...others } = tools;
    await changeSettings(id, {
      userTools: former
        ? userTools.map((other) => (toolKey(other) === formerKey ? tool : other))
        : [...userTools, tool],
      tools: { ...others, [toolKey(tool)]: { enabled: !former || (setting?.enabled ?? true) } },
    });
    return undefined;
  }

  /** A tool that the user already has gets the new definition, and keeps its result or script. */
  async function addTools(id: string, added: UserTool[]): Promise<void> {
    const { userTools } = await settingsOf(id);
    const byKey = new Map(userTools.map((tool) => [toolKey(tool), tool]));
    for (const tool of added) {
      const known = byKey.get(toolKey(tool));
      byKey.set(toolKey(tool), { ...known, ...tool, body: known?.body ?? tool.body });
    }
    await changeSettings(id, { userTools: [...byKey.values()] });
  }

  async function deleteTool(id: string, key: string): Promise<void> {
    const { userTools, tools } = await settingsOf(id);
    // Its setting would otherwise pass to the built-in tool that it had replaced, and could switch that on.
    const { [key]: _setting, ...others } = tools;
    await changeSettings(id, {
      userTools: userTools.filter((tool) => toolKey(tool) !== key),
      tools: others,
    });
  }

  const checkDraft = async (id: string, draft: ToolDraft, formerKey?: string): Promise<DraftProblems> =>
    (await check(id, draft, formerKey)).problems;
  return { checkDraft, saveDraft, addTools, deleteTool };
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
