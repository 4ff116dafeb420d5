import { expect, test } from "vitest";
import { nameFromCommand, nameFromUrl, uniqueName } from "../../../src/worker/mcp/server-names.ts";

test.each([
  ["https://mcp.example.com/mcp", "example"],
  ["http://localhost:3001/mcp", "local-3001"],
  ["nonsense", "server"],
])("the server at %s is named %s", (url, name) => {
  expect(nameFromUrl(url)).toBe(name);
});

test.each([
  ["npx -y @scope/server-memory@1.2.3", "memory"],
  ["KEY=secret uv run ./weather.py", "weather"],
  ["node index.js", "server"],
  ["cd /srv && node shop.js", "shop"],
  ["cd /srv/shop && node index.js", "shop"],
])("the server run by %s is named %s", (commandLine, name) => {
  expect(nameFromCommand(commandLine)).toBe(name);
});

test("a name that is taken, or that would blur a tool's key, is changed", () => {
  expect(uniqueName("a/b", ["a-b", "a-b-2"])).toBe("a-b-3");
});
