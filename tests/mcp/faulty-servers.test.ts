import { afterEach, describe, expect, test, vi } from "vitest";
import { connectMcp } from "../../src/library/connect-mcp.ts";
import { RpcCall } from "../../src/mcp/call.ts";
import { ServerConnection } from "../../src/mcp/connection.ts";
import { mendResult } from "../../src/mcp/mend-result.ts";
import { cleanUp, onCleanup } from "../support/cleanup.ts";
import { openStream, PLAIN_TOOL, startHandshakeServer } from "../support/handshake-server.ts";
import { sendJson, serveHttp } from "../support/loopback-http.ts";
import { openServer } from "./open-server.ts";

const PATIENT = { timeout: 20_000 };
afterEach(cleanUp);

describe("sessions", () => {
  test("a server that fails on the version probe is greeted with the handshake", async () => {
    const server = await startHandshakeServer({
      "server/discover": (_, response) => response.writeHead(500).end(),
    });
    expect((await openServer(server)).names()).toEqual(["act"]);
  });

  test("a forgotten session is replaced, and the call runs once", async () => {
    const server = await startHandshakeServer();
    const { call } = await openServer(server);
    server.sessions.clear();
    expect((await call("act")).output).toBe("Done.");
    expect(server.received("tools/call")).toHaveLength(1);
  });

  test("closing ends the session on the server, and later calls say so", async () => {
    const server = await startHandshakeServer();
    const opened = await openServer(server);
    await opened.server.close();
    expect(server.sessions.size).toBe(0);
    expect(await opened.call("act")).toMatchObject({
      isError: true,
      output: expect.stringContaining("has been closed"),
    });
  });

  test("only three connections to an origin keep a stream open, and all of them work", async () => {
    const server = await startHandshakeServer();
    const opened = await Promise.all(Array.from({ length: 7 }, () => openServer(server)));
    for (const { call } of opened) expect((await call("act")).output).toBe("Done.");
    await expect.poll(() => server.streams.size, PATIENT).toBe(3);
  });
});

describe("lists", () => {
  test("every page is read, and again when the server announces a change", async () => {
    const names = ["a", "b", "c"];
    const server = await startHandshakeServer({
      "tools/list": ({ params }) => {
        const page = Number(params?.cursor ?? 0);
        return {
          tools: [{ ...PLAIN_TOOL, name: names[page] }],
          ...(names[page + 1] && { nextCursor: `${page + 1}` }),
        };
      },
    });
    const opened = await openServer(server);
    expect(opened.names()).toEqual(["a", "b", "c"]);
    await expect.poll(() => server.streams.size, PATIENT).toBe(1);
    names.push("d");
    for (const write of server.streams) write({ method: "notifications/tools/list_changed" });
    await expect.poll(opened.names, PATIENT).toEqual(["a", "b", "c", "d"]);
  });

  test("optional fields that are null count as absent", async () => {
    const server = await startHandshakeServer({
      "tools/list": () => ({ tools: [{ ...PLAIN_TOOL, description: null }], nextCursor: null }),
      "tools/call": () => ({ content: [{ type: "text", text: "Done.", annotations: null }], isError: null }),
    });
    expect(await (await openServer(server)).call("act")).toMatchObject({ output: "Done.", isError: false });
  });

  test("unusable tools are flagged by name, and the others stay", async () => {
    const tools = [
      { name: "untyped", inputSchema: { properties: {} } },
      PLAIN_TOOL,
      null,
      PLAIN_TOOL,
      { ...PLAIN_TOOL, name: "for-apps", _meta: { ui: { visibility: ["app"] } } },
    ];
    const { url } = await startHandshakeServer({ "tools/list": () => ({ tools }) });
    const connection = new ServerConnection({ name: "test", url });
    onCleanup(() => connection.close());
    const { catalog } = await connection.refresh();
    expect(catalog?.tools).toEqual([PLAIN_TOOL]);
    expect(catalog?.flaws.map(({ name }) => name)).toEqual(["untyped", "tools[2]", "act", "for-apps"]);
    expect(catalog?.flaws[0]?.problem).toContain("inputSchema.type");
  });
});

describe("results", () => {
  const text = { type: "text", text: "Good." };
  const file = (resource: object) => ({
    content: [{ type: "resource", resource: { uri: "a://b", ...resource } }],
  });

  test.each([
    [
      "an unknown block",
      { content: [text, { type: "hologram" }] },
      { output: expect.stringMatching(/^Good\.\n.*"hologram"/) },
    ],
    ["no content", { structuredContent: { n: 1 } }, { output: '{"n":1}' }],
    ["a list as structured content", { structuredContent: [1] }, { output: '{"result":[1]}' }],
    ["isError", { content: [text], isError: true }, { output: "Good.", isError: true }],
    [
      "audio",
      { content: [{ type: "audio", mimeType: "audio/wav", data: "AAAA" }] },
      { output: "", attachments: [{ type: "audio" }] },
    ],
    [
      "a binary file",
      file({ mimeType: "application/pdf", blob: "AAAA" }),
      { output: "", attachments: [{ type: "blob", name: "a://b" }] },
    ],
    [
      "text sent as a blob",
      file({ mimeType: "text/csv", blob: Buffer.from("上海,1").toString("base64") }),
      { output: "上海,1" },
    ],
    [
      "bytes that claim to be text",
      file({ mimeType: "text/plain", blob: "/v8A" }),
      { output: "", attachments: [{ type: "blob" }] },
    ],
  ])("%s", async (_, result, expected) => {
    const { call } = await openServer(await startHandshakeServer({ "tools/call": () => result }));
    expect(await call("act")).toMatchObject({ isError: false, ...expected });
  });

  test("one that does not fit its outputSchema is kept, with a note", async () => {
    const outputSchema = { type: "object", required: ["total"] };
    const server = await startHandshakeServer({
      "tools/list": () => ({ tools: [{ ...PLAIN_TOOL, outputSchema }] }),
      "tools/call": () => ({ content: [text], structuredContent: {} }),
    });
    expect((await (await openServer(server)).call("act")).output).toMatch(/^Good\.\n.*outputSchema.*total/);
  });

  test("a 2026-07-28 result without its resultType counts as complete", () => {
    const params = { _meta: { "io.modelcontextprotocol/protocolVersion": "2026-07-28" } };
    const mended = mendResult(
      { jsonrpc: "2.0", id: 1, method: "tools/call", params },
      { content: [text] },
      () => {},
    );
    expect(mended).toEqual({ resultType: "complete", content: [text] });
  });

  test("a JSON-RPC error is an error result in the server's words", async () => {
    const error = { code: -32602, message: "Unknown tool act" };
    const server = await startHandshakeServer({
      "tools/call": ({ id }, response) => sendJson(response, { jsonrpc: "2.0", id, error }),
    });
    expect(await (await openServer(server)).call("act")).toMatchObject({
      isError: true,
      output: expect.stringMatching(/-32602[^]*Unknown tool act/),
    });
  });
});

test("a call that is refused until a page is visited is repeated after the visit", async () => {
  const page = {
    mode: "url",
    elicitationId: "1",
    message: "Link your account.",
    url: "http://127.0.0.1/link",
  };
  const visited: unknown[] = [];
  const server = await startHandshakeServer({
    "tools/call": ({ id }, response) =>
      visited.length > 0
        ? { content: [{ type: "text", text: "Linked." }] }
        : sendJson(response, {
            jsonrpc: "2.0",
            id,
            error: { code: -32042, message: "Visit", data: { elicitations: [page] } },
          }),
  });
  const { call } = await openServer(server, {
    elicit: async (question) => (visited.push(question), { action: "accept" }),
  });
  expect((await call("act")).output).toBe("Linked.");
  expect(visited).toMatchObject([{ mode: "url", url: page.url }]);
});

describe("calls that get no answer", () => {
  test.each(["end", "destroy"] as const)(
    "a stream cut by %s fails the call, which is not repeated",
    async (how) => {
      const server = await startHandshakeServer({
        "tools/call": (_, response) => {
          openStream(response);
          response.write(": working\n\n", () => response[how]());
        },
      });
      const { call } = await openServer(server, { timeoutMs: Infinity });
      expect(await call("act")).toMatchObject({
        isError: true,
        output: expect.stringContaining("broke before the answer"),
      });
      expect(server.received("tools/call")).toHaveLength(1);
    },
  );

  test("a connection dropped before any answer is not blamed on a server that is down", async () => {
    const server = await startHandshakeServer({
      "tools/call": (_, response) => void response.writeHead(200).destroy(),
    });
    const { call } = await openServer(server);
    expect(await call("act")).toMatchObject({
      isError: true,
      output: expect.stringContaining("may have taken effect"),
    });
    expect(server.received("tools/call")).toHaveLength(1);
  });

  test("silence ends in a timeout, and the server is told", async () => {
    const server = await startHandshakeServer({ "tools/call": (_, response) => void openStream(response) });
    const { call } = await openServer(server, { timeoutMs: 50 });
    expect((await call("act")).output).toContain("neither a result nor progress for 0.05 s");
    await expect.poll(() => server.received("notifications/cancelled"), PATIENT).toHaveLength(1);
  });

  test("progress restarts the clock, and a question to the user stops it", () => {
    vi.useFakeTimers();
    onCleanup(() => vi.useRealTimers());
    const call = new RpcCall({ name: "test", url: "", timeoutMs: 1000 }, {});
    vi.advanceTimersByTime(900);
    call.progress({ progress: 1 });
    vi.advanceTimersByTime(900);
    const resume = call.pause();
    vi.advanceTimersByTime(1e6);
    resume();
    expect(call.signal.aborted).toBe(false);
    vi.advanceTimersByTime(1000);
    expect(call.signal.reason).toMatchObject({ code: "mcp-timeout" });
  });
});

describe("a failed connection names its cause", () => {
  test.each([
    [401, "mcp-unauthorized"],
    [403, "mcp-unauthorized"],
    [404, "mcp-not-mcp"],
    [200, "mcp-not-mcp"],
    [502, "mcp-server-error"],
  ])("a web page with status %i", async (status, code) => {
    const { url } = await serveHttp((_, response) =>
      response.writeHead(status, { "content-type": "text/html" }).end("<p>Hello"),
    );
    await expect(connectMcp({ name: "test", url })).rejects.toMatchObject({ code });
  });

  test("a server that is down", async () => {
    const server = await serveHttp(() => {});
    await server.close();
    await expect(connectMcp({ name: "test", url: server.url })).rejects.toThrow(
      `not reachable at 127.0.0.1:${server.port}`,
    );
  });

  test.each([
    [{ url: "localhost:3001" }, "mcp-bad-url"],
    [{ url: "http://me:secret@127.0.0.1/" }, "mcp-bad-url"],
    [{ name: "a/b" }, "mcp-bad-name"],
    [{ headers: { "X-Key": "密钥" } }, "mcp-bad-header"],
  ])("unusable settings: %j", async (settings, code) => {
    const server = await serveHttp(() => {});
    await expect(connectMcp({ name: "test", url: server.url, ...settings })).rejects.toMatchObject({ code });
    expect(server.requests).toEqual([]);
  });
});
