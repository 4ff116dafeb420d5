import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { bridgeTo, commandLineOf, relayOf } from "../../src/mcp/bridge.ts";
import { readConfig } from "../../src/mcp/config/read-config.ts";

const url = "https://mcp.example.com/mcp";
const remote = { kind: "remote", name: "docs", url, enabled: true };
const under = (root: string, entry: object) => JSON.stringify({ [root]: { docs: entry } }, null, 2);

test.each([
  [
    "Claude Code",
    under("mcpServers", { type: "http", url, headers: { "X-Key": "k" } }),
    { ...remote, headers: { "X-Key": "k" } },
  ],
  [
    "Claude Desktop, through mcp-remote",
    under("mcpServers", {
      command: "npx",
      args: ["-y", "mcp-remote@latest", url, "--header", "Authorization:${AUTH}"],
      env: { AUTH: "Bearer a:b" },
    }),
    { ...remote, headers: { Authorization: "Bearer a:b" } },
  ],
  [
    "Cursor, with a client id",
    under("mcpServers", { url, auth: { CLIENT_ID: "me" } }),
    { ...remote, oauthClient: { id: "me" } },
  ],
  ["VS Code", under("servers", { type: "sse", url }), remote],
  ["VS Code settings", `{"editor.tabSize": 2, "mcp": ${under("servers", { url })}}`, remote],
  [
    "Cline",
    under("mcpServers", { url, disabled: true, timeout: 90 }),
    { ...remote, enabled: false, timeoutMs: 90_000 },
  ],
  ["Windsurf", under("mcpServers", { serverUrl: url }), remote],
  ["Gemini CLI", under("mcpServers", { httpUrl: url, timeout: 30_000 }), { ...remote, timeoutMs: 30_000 }],
  [
    "Zed",
    under("context_servers", { command: { path: "uvx", args: ["docs"] } }),
    { kind: "stdio", launch: { command: "uvx", args: ["docs"] } },
  ],
  [
    "a whole line as the command",
    under("mcpServers", { command: 'node "my server.js"' }),
    { launch: { command: "node", args: ["my server.js"] } },
  ],
  [
    "comments and trailing commas",
    `{ // mine\n"mcpServers": { /* one */ "docs": { "url": "${url}", }, }, }`,
    remote,
  ],
  [
    "a fenced block saved on Windows",
    `\uFEFF\`\`\`json\n${under("mcpServers", { url })}\n\`\`\`\n`.replaceAll("\n", "\r\n"),
    remote,
  ],
  ["curled quotes and no-break spaces", `{\n\u00A0\u00A0“docs”: {“url”: “${url}”}}`, remote],
  ["one entry, without its braces", `"docs": { "url": "${url}" },`, remote],
])("reads %s", (_, text, server) => {
  expect(readConfig(text).servers).toMatchObject([server]);
});

test("approvals are not inherited", () => {
  const { servers } = readConfig(
    under("mcpServers", { url, autoApprove: ["erase"], alwaysAllow: ["erase"], trust: true }),
  );
  expect(servers).toEqual([{ ...remote, headers: {} }]);
});

test("placeholders are asked for, with their descriptions and defaults, and then filled in", () => {
  const text = JSON.stringify({
    inputs: [{ id: "key", description: "Your key" }],
    servers: {
      plain: { url },
      odd: { note: 1 },
      docs: { url: "${HOST:-https://example.com}/mcp", headers: { "X-Key": "${input:key}" } },
    },
  });
  expect(readConfig(text)).toMatchObject({
    placeholders: [
      { id: "HOST", fallback: "https://example.com", usedBy: [1] },
      { id: "input:key", description: "Your key", usedBy: [1] },
    ],
    unreadable: ["odd"],
  });
  const [, docs] = readConfig(text, { HOST: "https://mcp.example.com", "input:key": "a$&b" }).servers;
  expect(docs).toMatchObject({ url, headers: { "X-Key": "a$&b" } });
});

test.each([
  ["a missing comma", '{\n"a": {}\n"b": {}}', /line 3/],
  ["a list", "[]", /not a JSON object/],
  ["endless nesting", '{"a":'.repeat(100_000), /not a JSON object/],
  ["no server", '{"theme": "dark"}', /names no server/],
  ["too much text", " ".repeat(2_000_001), /longer than 2 million/],
  [
    "too many servers",
    JSON.stringify({ servers: Object.fromEntries(Array<object>(201).fill({ url }).entries()) }),
    /more than 200/,
  ],
])("refuses %s", (_, text, cause) => {
  expect(() => readConfig(text)).toThrow(cause);
});

test("a shell runs a command line as the config meant it", () => {
  const args = ["it's", "$HOME; `x`", "", "上海 *"];
  const script =
    "console.log(JSON.stringify([process.cwd(), process.env.GREETING, ...process.argv.slice(1)]))";
  const line = commandLineOf({
    command: process.execPath,
    args: ["-e", script, ...args],
    env: { GREETING: "a b" },
    cwd: "/",
  });
  expect(JSON.parse(execFileSync("sh", ["-c", line], { encoding: "utf8" }))).toEqual(["/", "a b", ...args]);
});

test("a bridge listens on loopback only, behind its key", () => {
  const relay = commandLineOf(relayOf({ name: "docs", url, headers: { "X-Key": "k" } }));
  const bridge = bridgeTo(relay, { port: 7801, key: "secret" });
  expect(bridge).toMatchObject({ url: "http://127.0.0.1:7801/mcp", headers: { "X-API-Key": "secret" } });
  expect(bridge.startCommand).toContain("--host 127.0.0.1 --port 7801 --apiKey secret");
  expect(bridge.startCommand).toContain(`--streamableHttp ${url} --header 'X-Key: k'`);
});

test.each([
  ["uv run server.py --port 80", "uv run server.py --port 80"],
  ["uv run --python 3.10 server.py", "sh -c 'uv run --python 3.10 server.py'"],
  ["cd /tmp && server", "sh -c 'cd /tmp && server'"],
  ["KEY=1 server", "sh -c 'KEY=1 server'"],
])("a bridge gets all of %s, as text", (line, program) => {
  expect(bridgeTo(line, { port: 7801, key: "k" }).startCommand.split(" -- ")[1]).toBe(program);
});

test("a config's folder may start at home", () => {
  const line = commandLineOf({ command: "pwd", args: [], cwd: "~/" });
  expect(execFileSync("sh", ["-c", line], { encoding: "utf8", env: { HOME: "/usr" } })).toBe("/usr\n");
});
