import type { UserTool } from "../../agent/settings.ts";
import { definitionOf, toolKey, ToolOutput } from "../../agent/tool.ts";
import type { BuiltInTool, ToolServices } from "../../tools/built-in-tool.ts";
import { builtInTools } from "../../tools/built-in-tools.ts";
import { scriptResult } from "../../tools/sandbox/script.ts";
import { contentId } from "../../wire/content-id.ts";
import type { ToolScope } from "../conversations/workspace.ts";
import type { AvailableTool, Host } from "../host.ts";
import { runScript, searchLines } from "./isolated-jobs.ts";

/** The built-in tools and the user's. One of the user's takes the place of a built-in one of its name. */
export function availableTools(host: Host, scope: ToolScope): AvailableTool[] {
  const services = servicesFor(host, scope);
  const { userTools } = scope.settings;
  const replaced = new Set(userTools.filter(({ server }) => server === undefined).map(({ name }) => name));
  const builtIn = builtInTools.filter(({ name }) => !replaced.has(name));
  return [
    ...builtIn.map((row) => fromBuiltIn(scope.isForeign ? { ...row, onByDefault: false } : row, services)),
    ...userTools.map(fromUser),
  ];
}

/** A script's key is its text, so no approval carries over to a different script of the same name. */
export function userGrantKey({ name, body }: UserTool): string {
  return body.kind === "script" ? `script:${contentId(body.source)}` : `canned:${name}`;
}

function servicesFor(host: Host, { conversationId, workspace }: ToolScope): ToolServices {
  return {
    files: () => workspace.files(),
    writeFile: (path, text) => workspace.write(path, text),
    askUser: (question, { toolCallId, signal }) =>
      host.ask("question", question, { conversationId, toolCallId, signal }),
    runScript,
    searchLines,
  };
}

function fromBuiltIn(row: BuiltInTool, services: ToolServices): AvailableTool {
  // The casts are safe because the loop checks input against the row's schema first.
  return {
    tool: {
      ...definitionOf(row),
      timeoutMs: row.timeoutMs,
      execute: (input, context) => row.execute(input as never, services, context),
    },
    source: "built-in",
    onByDefault: row.onByDefault,
    asks: row.asks,
    grantKey: `built-in:${row.name}`,
    async preview(input) {
      const files = services.files();
      // A change that cannot be made has no diff; running the call tells the model why.
      const write = await row.planWrite?.(input as never, files).catch(() => undefined);
      return write && { path: write.path, before: files.get(write.path), after: write.text };
    },
  };
}

function fromUser(userTool: UserTool): AvailableTool {
  const { body } = userTool;
  return {
    tool: {
      ...definitionOf(userTool),
      execute: async (input, { signal }) =>
        body.kind === "canned"
          ? new ToolOutput(body.result, { source: "canned" })
          : scriptResult(await runScript({ source: body.source, input }, signal)),
    },
    source: "user",
    onByDefault: true,
    asks: body.kind === "script" ? "yes" : "no",
    grantKey: userGrantKey(userTool),
    script: body.kind === "script" ? body.source : undefined,
    current({ userTools }) {
      const found = userTools.find((other) => toolKey(other) === toolKey(userTool));
      return Promise.resolve(found && fromUser(found));
    },
  };
}
