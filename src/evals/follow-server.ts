import { shortHash } from "../agent/id.ts";
import { sortedJson } from "../agent/json.ts";
import { definitionOf, type ToolDefinition } from "../agent/tool.ts";
import type { Drift } from "./drift.ts";
import { allToolsOf } from "./read-suite.ts";
import type { Case, ExpectedCall, Suite } from "./suite.ts";

/** A server's definitions as they are now. */
export interface ServerTools {
  name: string;
  tools: readonly ToolDefinition[];
  instructions?: string;
}

/** A suite that holds all that a run needs. */
export interface RunnableSuite extends Suite {
  /** By server name. */
  serverInstructions?: Record<string, string>;
  /** Present if its tools are a server's current ones. */
  drift?: Drift[];
}

/** For a suite's `server.seen`. */
export function fingerprintsOf(tools: readonly ToolDefinition[]): Record<string, string> {
  return Object.fromEntries(
    tools.map(({ name, description, inputSchema }) => [
      name,
      `${shortHash(description)} ${shortHash(sortedJson(inputSchema))}`,
    ]),
  );
}

/** The suite with the server's tools in place of any that it holds. Its calls are matched to them by name. */
export function followServer(
  suite: Suite,
  { name: server, tools, instructions }: ServerTools,
): RunnableSuite {
  const names = new Set(tools.map(({ name }) => name));
  const readdress = <Call extends ExpectedCall>(call: Call) =>
    names.has(call.name) ? { ...call, server } : call;
  const cases = suite.cases.map(({ tools: _copies, messages, results, expect, ...rest }): Case => ({
    ...rest,
    messages: messages.map((message) => ({ ...message, calls: message.calls?.map(readdress) })),
    results: results?.map(readdress),
    expect: { ...expect, calls: expect.calls?.map(readdress) },
  }));
  return {
    ...suite,
    tools: tools.map((tool) => definitionOf({ ...tool, server })),
    cases,
    drift: driftOf(suite, tools),
    ...(instructions && { serverInstructions: { [server]: instructions } }),
  };
}

/** The name under which a suite knows its server, if it knows only one. */
export function serverNameIn(suite: Suite): string | undefined {
  const [only, ...others] = new Set(allToolsOf(suite).flatMap(({ server }) => server ?? []));
  return suite.server?.name ?? (others.length === 0 ? only : undefined);
}

/** A suite with no record of its tools still knows those that its cases expect. */
function driftOf(suite: Suite, tools: readonly ToolDefinition[]): Drift[] {
  const before = new Map(Object.entries(suite.server?.seen ?? fingerprintsOf(allToolsOf(suite))));
  const now = new Map(Object.entries(fingerprintsOf(tools)));
  const expected = suite.cases.flatMap(({ expect }) => expect.calls?.map(({ name }) => name) ?? []);
  return [...new Set([...before.keys(), ...expected, ...now.keys()])].flatMap((tool): Drift | Drift[] => {
    const [old, current] = [before.get(tool)?.split(" "), now.get(tool)?.split(" ")];
    if (!current) return { tool, change: "removed" };
    if (!old) return before.size > 0 ? { tool, change: "added" } : [];
    const parts = ["description", "parameters"] as const;
    return parts.filter((_, at) => old[at] !== current[at]).map((change) => ({ tool, change }));
  });
}
