import { expect, test } from "vitest";
import { groupTools, isOffered, withSetting } from "../../../src/ui/tools/tool-groups.ts";
import type { ToolEntry } from "../../../src/worker/tools/view.ts";

function entry(key: string, more: Partial<ToolEntry> = {}): ToolEntry {
  return {
    key,
    name: key,
    description: "",
    inputSchema: {},
    source: "built-in",
    onByDefault: true,
    asks: "no",
    tokens: 1,
    ...more,
  };
}

const entries = [
  entry("time"),
  entry("a/x", { source: "mcp", server: "a", description: "Storm alerts" }),
  entry("user/x", { source: "mcp", server: "user" }),
  entry("a/y", { source: "mcp", server: "a" }),
];
const outline = (query?: string) =>
  groupTools(entries, query).map((group) => `${group.id}: ${group.entries.map(({ key }) => key).join()}`);

test("groups by source and server, and keeps a place for the user's tools", () => {
  expect(outline()).toEqual(["mcp/a: a/x,a/y", "mcp/user: user/x", "built-in: time", "user: "]);
});

test("a filter looks at names and descriptions", () => {
  expect(outline(" ALERTS a/ ")).toEqual(["mcp/a: a/x"]);
});

test("a tool is offered when it is on, and in Plan mode only if it is read-only", () => {
  expect(isOffered(entry("a"), { mode: "act", tools: {} })).toBe(true);
  expect(isOffered(entry("a"), { mode: "act", tools: { a: { enabled: false } } })).toBe(false);
  expect(isOffered(entry("a"), { mode: "plan", tools: {} })).toBe(false);
  expect(isOffered(entry("a", { readOnly: true }), { mode: "plan", tools: {} })).toBe(true);
});

test("a change to a setting keeps the rest of it, and an empty one goes", () => {
  const tools = { a: { enabled: true, description: "A" }, b: { description: "B" } };
  expect(withSetting(tools, ["a", "b"], { description: undefined })).toStrictEqual({ a: { enabled: true } });
});
