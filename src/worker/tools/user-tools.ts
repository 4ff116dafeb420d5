import type { UserTool } from "../../agent/settings.ts";
import { say } from "../../agent/say.ts";
import { type DraftProblems, readDraft, type ToolDraft } from "../../tools/user/read-draft.ts";
import type { Host } from "../host.ts";
import { userGrantKey } from "./available-tools.ts";
import { runScript } from "./isolated-jobs.ts";

/** `formerName` is the tool that the draft replaces. */
export async function checkDraft(
  host: Host,
  id: string,
  draft: ToolDraft,
  formerName: string | undefined,
): Promise<{ tool?: UserTool; problems: DraftProblems }> {
  const names = (await host.sessions.get(id)).conversation.settings.userTools.map(({ name }) => name);
  const { tool, problems } = readDraft(draft, names.filter((name) => name !== formerName));
  const script = draft.body.kind === "script" ? await syntaxProblem(draft.body.source) : undefined;
  return { tool: script ? undefined : tool, problems: { ...problems, script } };
}

/** Gives the problems that kept it from being saved, or `undefined` once it is. */
export async function saveDraft(
  host: Host,
  id: string,
  draft: ToolDraft,
  formerName: string | undefined,
): Promise<DraftProblems | undefined> {
  const { tool, problems } = await checkDraft(host, id, draft, formerName);
  if (!tool) return problems;
  const session = await host.sessions.get(id);
  const former = session.conversation.settings.userTools.find(({ name }) => name === formerName);

  // Writing a script is the user's yes. Editing one that still asks, such as an imported one, is not.
  const { approvals } = host.profile;
  const isTrusted = former?.body.kind !== "script" || (await approvals.get(userGrantKey(former))) === "allow";
  if (tool.body.kind === "script" && isTrusted) await approvals.put(userGrantKey(tool), "allow");

  const { userTools, tools } = session.conversation.settings;
  // The editor's description is the one that counts, so an override of it is dropped.
  const { [formerName ?? tool.name]: setting, ...others } = tools;
  session.changeSettings({
    userTools: former ? userTools.map((other) => (other.name === formerName ? { ...other, ...tool } : other)) : [...userTools, tool],
    tools: { ...others, [tool.name]: { enabled: former ? setting?.enabled : true } },
  });
  return undefined;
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
