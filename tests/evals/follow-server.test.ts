import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { evalCommand } from "../../src/cli/eval-command.ts";
import { fingerprintsOf } from "../../src/evals/follow-server.ts";
import { connectMcp, runSuite } from "../../src/index.ts";
import { startHandshakeServer } from "../support/handshake-server.ts";
import { startEndpoint } from "../support/scripted-endpoint.ts";

afterEach(() => void vi.restoreAllMocks());

const tool = (name, description) => ({ name, description, inputSchema: { type: "object", properties: {} } });
const VAGUE = [tool("cancel", "Cancels an order."), tool("refund", "Handles orders.")];
const CLEAR = [VAGUE[0], tool("refund", "Gives money back.")];
const asking = (id, content, name) => ({
  id,
  messages: [{ role: "user", content }],
  expect: { calls: [{ name }] },
});
const cases = [asking("stop", "Stop it", "cancel"), asking("money", "My money", "refund")];
const FOLLOWING = { name: "Shop", server: { name: "shop", seen: fingerprintsOf(VAGUE) }, cases };

/** A server whose tools can be changed, and a model that finds `refund` only by its clear description. */
async function setUp(suite: object) {
  const state = { tools: VAGUE };
  const server = await startHandshakeServer({ "tools/list": () => state });
  const endpoint = await startEndpoint(({ body }) => {
    const wantsMoney = body.messages.at(-1).content.includes("money");
    const clear = body.tools.find((it) => it.function.description.includes("money"));
    return { toolCalls: [{ name: wantsMoney && clear ? clear.function.name : "cancel", input: {} }] };
  });
  const folder = mkdtempSync(join(tmpdir(), "wireloupe-follow-"));
  onTestFinished(async () => {
    rmSync(folder, { recursive: true });
    await Promise.all([server.close(), endpoint.close()]);
  });
  const file = (name) => join(folder, name);
  writeFileSync(file("suite.json"), JSON.stringify(suite));

  async function evaluate(...args: string[]) {
    const printed = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"] as const)
      vi.spyOn(process[name], "write").mockImplementation((text) => Boolean((printed[name] += String(text))));
    const status = await evalCommand([
      file("suite.json"),
      "--endpoint",
      endpoint.url,
      "--model",
      "m",
      "--protocol",
      "native",
      ...args,
    ]);
    return { status, ...printed };
  }
  return { state, server, endpoint, file, evaluate };
}

test.each([
  ["names its server", FOLLOWING],
  ["is of version 1 and holds copies", { version: 1, name: "Shop", tools: VAGUE, cases }],
  [
    "has a copy in each case, under another server's name",
    {
      name: "Shop",
      cases: cases.map((it) => ({
        ...it,
        tools: VAGUE.map((copy) => ({ ...copy, server: "old" })),
        expect: { calls: [{ ...it.expect.calls[0], server: "old" }] },
      })),
    },
  ],
])("a suite that %s is run on the server as it is now", async (_, suite) => {
  const { state, server, endpoint, file, evaluate } = await setUp(suite);
  const before = await evaluate("--mcp", server.url);
  expect(before.stdout).toMatch(/1\/2[^]*1 × expected refund, got cancel/);
  expect(before.stderr).toContain("Expected refund, got cancel.");

  state.tools = CLEAR;
  const after = await evaluate("--mcp", server.url, "--out", file("baseline.json"));
  expect(after.stdout).toContain("2/2");
  expect(after.stderr).toContain("With another description now: refund.");
  const gate = ["--mcp", server.url, "--baseline", file("baseline.json"), "--out", file("junit.xml")];
  expect((await evaluate(...gate)).status).toBe(0);

  state.tools = [CLEAR[0], tool("track", "Finds a parcel.")];
  const asked = endpoint.requests.length;
  const red = await evaluate(...gate);
  expect(red.status).toBe(1);
  expect(red.stderr).toMatch(
    /Gone from the server: refund\.\nNew on the server: track\.[^]*worse than the baseline in: money\./,
  );
  expect(endpoint.requests.length - asked).toBe(1);
  expect(readFileSync(file("junit.xml"), "utf8")).toMatch(/<failure type="tool-gone".*Asked: My money/);
  expect(server.received("tools/call")).toEqual([]);
});

test("a gate that could not fail is refused before any request", async () => {
  const { server, endpoint, file, evaluate } = await setUp(FOLLOWING);
  const row = { model: "m", protocol: "native", passRate: 1 };
  const trial = { case: "stop", variant: 0, outcome: "passed" };
  for (const [baseline, message] of [
    [{ results: [row] }, "holds no trials"],
    [{ results: [{ ...row, protocol: "xml" }], trials: [trial] }, "no results for native"],
    [{ results: [row], trials: [{ ...trial, case: "other" }] }, "none of this suite's cases"],
  ] as const) {
    writeFileSync(file("baseline.json"), JSON.stringify(baseline));
    const outcome = await evaluate("--mcp", server.url, "--baseline", file("baseline.json"));
    expect(outcome).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  }
  expect(await evaluate()).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("--mcp URL or --stdio"),
  });
  await server.close();
  expect((await evaluate("--mcp", server.url)).status).toBe(3);
  expect(endpoint.requests).toEqual([]);
});

test("the library runs a suite on a server's tools, in another wording too", async () => {
  const { server, endpoint } = await setUp({});
  const { tools, close } = await connectMcp({ name: "shop", url: server.url });
  onTestFinished(close);
  const config = { providerId: "openai-compatible", baseUrl: endpoint.url, modelId: "m", suite: FOLLOWING };

  expect(await runSuite({ ...config, tools })).toMatchObject({
    passed: 1,
    drift: [],
    trials: [
      { case: "stop", outcome: "passed" },
      { case: "money", kind: "wrong-tool" },
    ],
  });
  const wording = { refund: { name: "pay_back", description: "Gives money back." } };
  expect(await runSuite({ ...config, tools, wording })).toMatchObject({ passed: 2, total: 2 });
  expect(endpoint.requests.at(-1).body.tools[1].function.name).toBe("pay_back");
  await expect(runSuite(config)).rejects.toThrow("connectMcp");
  await expect(runSuite({ ...config, tools, wording: { refnud: {} } })).rejects.toThrow("no tool refnud");
});
