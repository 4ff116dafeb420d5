import { FailureError } from "../../agent/failure.ts";
import { withoutUndefined } from "../../agent/json.ts";
import { say } from "../../agent/say.ts";
import type { ToolSetting, UserTool } from "../../agent/settings.ts";
import { toolKey } from "../../agent/tool.ts";
import type { DraftProblems, ToolDraft } from "../../tools/user/read-draft.ts";
import conversationsFeature from "../conversations/feature.ts";
import type { Host } from "../host.ts";
import { userGrantKey } from "./available-tools.ts";
import { runScript } from "./isolated-jobs.ts";
import { putSetting, takeSetting } from "./user-tool-settings.ts";

interface DeletedTool {
  tool: UserTool;
  index: number;
  setting: ToolSetting | undefined;
}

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

    await carryApproval(former, tool);

    const { userTools, tools } = conversation.header.settings;
    const { setting, others } = former ? takeSetting(tools, toolKey(former)) : { others: tools };
    // A description that was changed in the editor counts, so a rewording of the old one is dropped.
    const description = tool.description === former?.description ? setting?.description : undefined;
    await changeSettings(id, {
      userTools: former
        ? userTools.map((other) => (toolKey(other) === formerKey ? tool : other))
        : [...userTools, tool],
      tools: putSetting(
        others,
        toolKey(tool),
        withoutUndefined({ enabled: setting?.enabled ?? true, description }),
      ),
    });
    return undefined;
  }

  /** "Ask first" outlasts any edit. Writing a script approves it; editing an unapproved one, such as an import, does not. */
  async function carryApproval(former: UserTool | undefined, tool: UserTool): Promise<void> {
    const { approvals } = host.profile;
    const choice = former && (await approvals.get(userGrantKey(former)));
    const isTrusted = former?.body.kind !== "script" || choice === "allow";
    if (choice === "ask") await approvals.put(userGrantKey(tool), "ask");
    else if (tool.body.kind === "script" && isTrusted) await approvals.put(userGrantKey(tool), "allow");
  }

  /** A tool that the user already has gets the new definition, and keeps its result or script. */
  async function addTools(id: string, added: UserTool[]): Promise<void> {
    let { userTools, tools } = await settingsOf(id);
    const byKey = new Map(userTools.map((tool) => [toolKey(tool), tool]));
    for (const tool of added) {
      const known = byKey.get(toolKey(tool));
      if (!known) tools = putSetting(tools, toolKey(tool), undefined);
      byKey.set(toolKey(tool), { ...known, ...tool, body: known?.body ?? tool.body });
    }
    userTools = [...byKey.values()];
    await changeSettings(id, { userTools, tools });
  }

  /** Gives what `restoreTool` needs, or `undefined` if the tool is gone already. */
  async function deleteTool(id: string, key: string): Promise<DeletedTool | undefined> {
    const { userTools, tools } = await settingsOf(id);
    const index = userTools.findIndex((tool) => toolKey(tool) === key);
    const tool = userTools[index];
    if (!tool) return undefined;
    const { setting, others } = takeSetting(tools, key);
    await changeSettings(id, { userTools: userTools.toSpliced(index, 1), tools: others });
    return { tool, index, setting };
  }

  async function restoreTool(id: string, { tool, index, setting }: DeletedTool): Promise<void> {
    const { userTools, tools } = await settingsOf(id);
    if (userTools.some((other) => toolKey(other) === toolKey(tool))) {
      throw new FailureError({
        code: "tool-exists",
        message: say`There is another tool called ${tool.name} now.`,
        remedy: say`Rename that one, and write this one again.`,
      });
    }
    await changeSettings(id, {
      userTools: userTools.toSpliced(index, 0, tool),
      tools: putSetting(tools, toolKey(tool), setting),
    });
  }

  const checkDraft = async (id: string, draft: ToolDraft, formerKey?: string): Promise<DraftProblems> =>
    (await check(id, draft, formerKey)).problems;
  return { checkDraft, saveDraft, addTools, deleteTool, restoreTool };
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
