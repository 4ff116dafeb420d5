import { sortedJson, withoutUndefined } from "../../agent/json.ts";
import { say } from "../../agent/say.ts";
import type { Settings, UserTool } from "../../agent/settings.ts";
import type { ToolDefinition } from "../../agent/tool.ts";
import { callsInText } from "../../protocols/catalogue.ts";
import { isMasked } from "../used-servers.ts";
import { Code, comment, identifier, js, literal } from "./js-source.ts";

export interface ScriptServer {
  name: string;
  url: string;
  /** Without their values, which the script reads from the environment. */
  headerNames: string[];
  timeoutMs?: number;
  handshakeOnly?: boolean;
}

/** A tool as the model is offered it, and what answers its calls. */
export type ScriptTool = { offered: ToolDefinition } & (
  | { kind: "mcp"; server: string; /** As the server lists it. */ listed: ToolDefinition }
  | { kind: "built-in" | "output" }
  | UserTool["body"]
);

/** What the next turn would run with. It holds no credential. */
export interface ScriptPlan {
  settings: Omit<Settings, "tools" | "userTools">;
  /** The endpoint's extra headers. */
  headerNames: string[];
  servers: ScriptServer[];
  tools: ScriptTool[];
  question: string;
  /** What the planner could not carry. */
  caveats: string[];
}

export interface Script {
  text: string;
  /** How it differs from the page. Its first lines say the same. */
  caveats: string[];
}

const REQUIRED = `function required(variable) {
  if (process.env[variable]) return process.env[variable];
  throw new Error(\`Set the environment variable \${variable}.\`);
}`;

const TOOL_OF = `function toolOf(server, name) {
  const tool = server.tools.find((listed) => listed.name === name);
  if (tool) return tool;
  throw new Error(\`The server no longer has the tool \${name}.\`);
}`;

const NOT_WRITTEN = `function notWritten() {
  throw new Error("This tool has not been written yet.");
}`;

/** A Node program on the library that sends the request that the page would send for a new conversation. */
export function toScript(plan: ScriptPlan, fileName: string): Script {
  const { servers, tools } = plan;
  const variables = new Set<string>();
  const required = (...words: string[]) => {
    const name = uniqueIn(variables, literal(identifier(words.join("_").toUpperCase())));
    return js`required(${name})`;
  };
  const headersOf = (names: string[], owner: string) =>
    names.length > 0 ? Object.fromEntries(names.map((name) => [name, required(owner, name)])) : undefined;

  const constants = new Set<string>();
  const connected = servers.map(({ name, url, headerNames, ...options }) => {
    const constant = identifier(uniqueIn(constants, literal(identifier(`${name}Server`))));
    const address = isMasked(url) ? required(name, "url") : url;
    return {
      name,
      constant,
      config: { name, url: address, headers: headersOf(headerNames, name), ...options },
    };
  });
  const constantOf = (server: string) => connected.find(({ name }) => name === server)?.constant;

  const { model } = plan.settings;
  const endpoint = model?.kind === "endpoint" ? model : undefined;
  const config = {
    providerId: endpoint?.providerId ?? "openai-compatible",
    baseUrl: endpoint?.baseUrl ?? required("base", "url"),
    modelId: endpoint?.modelId ?? required("model", "id"),
    api: endpoint?.api,
    apiKey: js`process.env.API_KEY`,
    headers: headersOf(plan.headerNames, "api"),
    ...optionsOf(plan.settings),
    tools: tools.map((tool) => toolCode(tool, constantOf)),
  };

  const unwritten = tools.filter(({ kind }) => kind === "built-in" || kind === "script");
  const caveats = [...caveatsOf(plan, unwritten), ...plan.caveats];
  const imports = [
    "Agent",
    servers.length > 0 && "connectMcp",
    tools.some(({ kind }) => kind !== "mcp") && "createTool",
  ];
  const heading = [
    `Run it where the wireloupe package is installed: node ${fileName} "Your question"`,
    `It reads from the environment: ${["API_KEY (if the endpoint takes one)", ...variables].join(", ")}.`,
    ...caveats,
  ];
  const blocks = [
    `${comment(heading.join("\n"))}\nimport { ${imports.filter(Boolean).join(", ")} } from "wireloupe";`,
    ...connected.map(({ constant, config }) => literal(js`const ${constant} = await connectMcp(${config});`)),
    literal(js`const agent = new Agent(${config});`),
    [
      literal(js`const result = await agent.run(process.argv[2] ?? ${plan.question});`),
      ...connected.map(({ constant }) => literal(js`await ${constant}.close();`)),
      "if (result.error) throw new Error(result.error.message);",
      "console.log(result.outputText);",
    ].join("\n"),
    servers.length > 0 && TOOL_OF,
    unwritten.length > 0 && NOT_WRITTEN,
    variables.size > 0 && REQUIRED,
  ];
  return { text: `${blocks.filter(Boolean).join("\n\n")}\n`, caveats };
}

/** Leaves out what the library does anyway. */
function optionsOf(settings: ScriptPlan["settings"]) {
  const { protocol, dialect, xmlTemplate, toolChoice, maxIterations, contextLimit, resultLimit } = settings;
  const sampling = withoutUndefined(settings.sampling);
  return {
    protocol,
    ...(callsInText(settings) && { dialect, xmlTemplate }),
    systemPrompt: settings.systemPrompt || undefined,
    modelOptions: Object.keys(sampling).length > 0 ? sampling : undefined,
    ...(settings.mode === "plan" && { mode: "plan" }),
    ...(settings.strict && { strict: true }),
    ...(!settings.constrainCalls && { constrainCalls: false }),
    ...(settings.requireCompletion && { completionPolicy: { requireCompletionTool: true } }),
    toolChoice,
    maxIterations,
    contextLimit,
    resultLimit,
  };
}

function toolCode(tool: ScriptTool, constantOf: (server: string) => Code | undefined): Code {
  const { serverKey: _key, ...definition } = tool.offered;
  const created = (execute: Code) => js`createTool(${{ ...definition, execute }})`;
  const explained = (remark: string, code: Code) =>
    new Code((indent) => `${comment(remark, indent)}\n${indent}${code.write(indent)}`);
  switch (tool.kind) {
    case "mcp": {
      const own = js`toolOf(${constantOf(tool.server)}, ${tool.listed.name})`;
      const changes = (["renamed", "description", "inputSchema"] as const)
        .filter((field) => sortedJson(definition[field]) !== sortedJson(tool.listed[field]))
        .map((field): [string, unknown] => [field, definition[field]]);
      // The page offers the tool that reads resources under no server's name.
      if (definition.server === undefined) changes.push(["server", js`undefined`]);
      return changes.length > 0 ? js`Object.assign(${own}, ${Object.fromEntries(changes)})` : own;
    }
    case "canned":
      return explained(
        "Canned: it gives the same result whatever it is asked.",
        created(js`() => ${tool.result}`),
      );
    case "script":
      return explained(`In the page's sandbox it ran this:\n${tool.source}`, created(js`notWritten`));
    case "built-in":
      return created(js`notWritten`);
    case "output":
      return created(js`(input) => input`);
  }
}

function caveatsOf({ settings: { model }, servers }: ScriptPlan, unwritten: ScriptTool[]): string[] {
  const names = unwritten.map(({ offered }) => offered.name).join(", ");
  const caveats = [
    model?.kind !== "endpoint" &&
      say`This conversation's model works only in the page. Set BASE_URL and MODEL_ID to an endpoint that serves one.`,
    names && say`These tools run only in the page, so they fail until you write their execute: ${names}.`,
    servers.length > 0 && say`The script runs the servers' tools without asking first.`,
  ];
  return caveats.flatMap((caveat) => caveat || []);
}

/** Adds the name to those that are taken, with a number if need be. */
function uniqueIn(taken: Set<string>, wanted: string): string {
  let name = wanted;
  for (let count = 2; taken.has(name); count++) name = `${wanted}${count}`;
  taken.add(name);
  return name;
}
