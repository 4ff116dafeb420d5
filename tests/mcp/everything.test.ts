import { afterAll, afterEach, beforeAll, expect, test, vi } from "vitest";
import type { RpcTraffic, ToolProgress } from "../../src/agent/tool.ts";
import type { Elicit } from "../../src/mcp/call.ts";
import { cleanUp, onCleanup } from "../support/cleanup.ts";
import { type RunningServer, startEverything } from "../support/mcp-servers.ts";
import { callTool, openServer } from "./open-server.ts";

let everything: RunningServer;
beforeAll(async () => void (everything = await startEverything()), 60_000);
afterAll(() => everything.close());
afterEach(cleanUp);

test("a call gives its text, and records the request and the answer", async () => {
  const { call } = await openServer(everything);
  const traffic: RpcTraffic[] = [];
  const result = await call("get-sum", { a: 2, b: 3 }, { recordTraffic: (entry) => traffic.push(entry) });
  expect(result).toMatchObject({ output: "The sum of 2 and 3 is 5.", isError: false });
  expect(traffic).toMatchObject([
    { direction: "sent", message: { method: "tools/call", params: { name: "get-sum" } } },
    { direction: "received", message: { result: { content: [{ type: "text" }] } } },
  ]);
});

test("tools carry the server's instructions, and one that runs only as a task is not offered", async () => {
  const { server, names } = await openServer(everything);
  expect(server.instructions).toMatch(/\w/);
  expect(server.tools[0]).toMatchObject({ server: "test", serverInstructions: server.instructions });
  expect(names()).not.toContain("simulate-research-query");
});

test("images, links and structured content become attachments, and no base64 becomes text", async () => {
  const { call } = await openServer(everything);
  const image = await call("get-tiny-image");
  expect(image.attachments).toMatchObject([{ type: "image", mediaType: "image/png" }]);
  expect(image.output).not.toContain("iVBOR");
  expect((await call("get-resource-links", { count: 2 })).attachments).toMatchObject([
    { type: "link" },
    { type: "link" },
  ]);
  expect((await call("get-structured-content", { location: "Chicago" })).attachments).toMatchObject([
    { type: "structured" },
  ]);
});

test("the server's refusal of an input is an error result", async () => {
  const { call } = await openServer(everything);
  expect(await call("get-sum", { a: "two" })).toMatchObject({
    isError: true,
    output: expect.stringContaining("number"),
  });
});

test("progress is reported", async () => {
  const { call } = await openServer(everything);
  const updates: ToolProgress[] = [];
  await call(
    "trigger-long-running-operation",
    { duration: 0.2, steps: 2 },
    { emitUpdate: (update) => updates.push(update) },
  );
  expect(updates[0]).toMatchObject({ progress: 1, total: 2 });
});

test("a model reads a templated resource", async () => {
  const { call } = await openServer(everything);
  expect((await call("access_mcp_resource", { uri: "demo://resource/dynamic/text/3" })).output).toContain(
    "Resource 3",
  );
});

test("a question is answered through `elicit`, which is told the call", async () => {
  const elicit = vi.fn<Elicit>(async () => ({ action: "accept", content: { name: "Ada" } }));
  const { call, names } = await openServer(everything, { elicit });
  await expect.poll(names, { timeout: 20_000 }).toContain("trigger-elicitation-request");
  expect((await call("trigger-elicitation-request", {}, { toolCallId: "call-1" })).output).toContain("Ada");
  expect(elicit).toHaveBeenCalledWith(
    expect.objectContaining({ server: "test", mode: "form" }),
    expect.anything(),
    "call-1",
  );
});

test.each([{ sse: false }, { sse: true }])(
  "a restarted server works again unaided (old SSE: $sse)",
  { timeout: 90_000 },
  async ({ sse }) => {
    const first = await startEverything({ sse });
    onCleanup(first.close);
    const { server } = await openServer(first);
    const [echo] = server.tools;
    const say = (message: string) => callTool([echo!], "echo", { message });
    expect((await say("before")).output).toBe("Echo: before");

    await first.close();
    expect(await say("meanwhile")).toMatchObject({
      isError: true,
      output: expect.stringMatching(/not reachable|broke/),
    });
    onCleanup((await startEverything({ sse, port: first.port })).close);
    expect((await say("after")).output).toBe("Echo: after");
  },
);
