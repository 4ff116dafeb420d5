import { afterEach, expect, test, vi } from "vitest";
import type { ToolContext } from "../../src/agent/tool.ts";
import { fetchAttachable } from "../../src/mcp/attachables.ts";
import { ServerConnection } from "../../src/mcp/connection.ts";
import { cleanUp, onCleanup } from "../support/cleanup.ts";
import { startModern } from "../support/modern-server.ts";
import { openServer } from "./open-server.ts";

const PATIENT = { timeout: 20_000 };
afterEach(cleanUp);

test("2026-07-28 is negotiated, and an argument marked as a header is sent as one", async () => {
  const library = await startModern({ legacy: "stateless" });
  const { call } = await openServer(library);
  expect((await call("branch", { region: "Kent" })).output).toBe("There is a branch in Kent.");
  expect(library.requests.at(-1)?.headers).toMatchObject({
    "mcp-protocol-version": "2026-07-28",
    "mcp-param-region": "Kent",
  });
});

test("a server that speaks both eras can be kept to the handshake", async () => {
  const library = await startModern({ legacy: "stateless" });
  const { call } = await openServer(library, { handshakeOnly: true });
  expect((await call("books.find", { title: "Emma" })).output).toBe("Emma is on shelf 7.");
  expect(library.requests.at(-1)?.headers["mcp-protocol-version"]).toBe("2025-11-25");
});

test("a result that is only structured is given to the model as JSON", async () => {
  const { call } = await openServer(await startModern());
  expect((await call("count")).output).toBe('{"books":12}');
});

test("a stop rejects with its own reason, and the server sees it", async () => {
  const library = await startModern();
  const { call } = await openServer(library);
  const stop = new AbortController();
  const calling = call(
    "restock",
    {},
    { abortSignal: stop.signal, emitUpdate: ({ message }) => stop.abort(message) },
  );
  await expect(calling).rejects.toBe("Unpacking");
  await expect.poll(() => library.events, PATIENT).toEqual(["restock cancelled"]);
});

test.each([
  [{ action: "accept", content: { reader: "Ada" } }, "Lent to Ada for 2 weeks."],
  [{ action: "decline" }, "Not lent."],
] as const)("a call that needs input is repeated with the answer %j", async (answer, output) => {
  const { call } = await openServer(await startModern(), { elicit: async () => answer });
  const emitUpdate = vi.fn<ToolContext["emitUpdate"]>();
  expect((await call("borrow", {}, { emitUpdate })).output).toBe(output);
  expect(emitUpdate).not.toHaveBeenCalled();
});

test("a change to the list arrives, also after a restart has dropped the stream that announces it", async () => {
  const first = await startModern();
  const { names } = await openServer(first);
  first.addTool("renew");
  await expect.poll(names, PATIENT).toContain("renew");

  await first.close();
  const second = await startModern({ port: first.port });
  await expect
    .poll(names, PATIENT)
    .toSatisfy((listed: string[]) => listed.includes("count") && !listed.includes("renew"));
  second.addTool("reserve");
  await expect.poll(names, PATIENT).toContain("reserve");
});

test("a resource that does not exist is an error result in the server's words", async () => {
  const { call } = await openServer(await startModern());
  expect(await call("access_mcp_resource", { uri: "library://attic" })).toMatchObject({
    isError: true,
    output: expect.stringContaining("library://attic"),
  });
});

test.each([
  [
    "resource",
    "library://hours",
    {},
    { type: "file", name: "library://hours", text: "Open from nine to five." },
  ],
  [
    "template",
    "library://shelves/{number}",
    { number: "4" },
    { type: "file", name: "library://shelves/4", text: "Shelf 4 holds atlases." },
  ],
  ["prompt", "recommend", { genre: "poetry" }, { type: "text", text: "Recommend me some poetry." }],
] as const)("a %s becomes part of a message", async (kind, key, values, part) => {
  const connection = new ServerConnection({ name: "library", url: (await startModern()).url });
  onCleanup(() => connection.close());
  expect(await fetchAttachable(connection, { kind, key, values }, {})).toEqual([part]);
});
