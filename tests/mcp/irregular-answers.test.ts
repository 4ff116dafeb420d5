import type { ServerResponse } from "node:http";
import { json } from "node:stream/consumers";
import { Readable } from "node:stream";
import { afterEach, describe, expect, test } from "vitest";
import { fetchAttachable } from "../../src/mcp/attachables.ts";
import { ServerConnection } from "../../src/mcp/connection.ts";
import { filterEvents } from "../../src/mcp/filter-events.ts";
import { cleanUp, onCleanup } from "../support/cleanup.ts";
import {
  openStream,
  PLAIN_TOOL,
  type RpcHandler,
  type RpcRequest,
  startHandshakeServer,
} from "../support/handshake-server.ts";
import { sendJson, serveHttp } from "../support/loopback-http.ts";
import { openServer } from "./open-server.ts";

const PATIENT = { timeout: 20_000 };
afterEach(cleanUp);

const text = (words: string) => ({ type: "text", text: words });
const INITIALIZED = {
  protocolVersion: "2025-11-25",
  capabilities: { tools: { listChanged: null }, resources: {}, prompts: {}, logging: null },
  serverInfo: { name: "by-hand", version: "1", title: null },
  instructions: null,
};

/** The stream stays open, so that only the message can end a call. */
const FRAMINGS = {
  JSON: (response: ServerResponse, message: object) => sendJson(response, { jsonrpc: "2.0", ...message }),
  "an event stream": (response: ServerResponse, message: object) => openStream(response)(message),
};

const BAD_ANSWERS = [
  ["an error with id null", { id: null, error: { code: -32700, message: "Bad date" } }, /-32700[^]*Bad date/],
  ["an error with no id", { id: undefined, error: { code: -1, message: "Bad date" } }, /Bad date/],
  ["an error beside a null result", { result: null, error: { code: -1, message: "Bad date" } }, /Bad date/],
  ["the wrong id", { id: 999, result: { content: [] } }, /answered request \d+ with the id 999/],
  ["a result with id null", { id: null, result: { content: [] } }, /with the id null/],
  ["a null result", { result: null }, /not valid MCP/],
] as const;

describe.each(Object.entries(FRAMINGS))("answers in %s", (_, write) => {
  const answering =
    (message: object): RpcHandler =>
    ({ id }, response) =>
      write(response, { id, ...message });
  const giving = (result: object) => answering({ result: { ...result, _meta: null }, error: null });

  test("null in an optional field costs nothing, and null as a value stays", async () => {
    const day = { type: "string", description: null, enum: null, default: null };
    const tool = {
      name: "act",
      title: null,
      annotations: { readOnlyHint: null, title: null },
      execution: { taskSupport: null },
      icons: [{ src: "a://b", sizes: null }],
      inputSchema: { type: "object", required: null, properties: { day }, $defs: { day } },
      outputSchema: { type: "object", properties: null, required: null },
    };
    const annotations = { audience: null, priority: null };
    const { url } = await startHandshakeServer({
      initialize(request, response) {
        response.setHeader("Mcp-Session-Id", "only");
        return giving(INITIALIZED)(request, response);
      },
      "tools/list": giving({ tools: [tool], nextCursor: null }),
      "tools/call": giving({ content: [{ ...text("Done."), annotations }], structuredContent: { n: null } }),
      "resources/list": giving({ resources: [{ name: "a", uri: "a://b", size: null, annotations }] }),
      "resources/templates/list": giving({ resourceTemplates: null }),
      "resources/read": giving({ contents: [{ uri: "a://b", mimeType: null, text: "Read.", blob: null }] }),
      "prompts/list": giving({ prompts: [{ name: "p", arguments: [{ name: "x", required: null }] }] }),
      "prompts/get": giving({
        messages: [{ role: "user", content: { ...text("Ask."), annotations: null } }],
      }),
    }).then((server) => (server.sessions.add("only"), server));

    const { server, call } = await openServer({ url });
    expect(server.leftOut).toEqual([]);
    const mended = { day: { type: "string", default: null } };
    expect(server.tools[0]?.inputSchema).toEqual({ type: "object", properties: mended, $defs: mended });
    expect((await call("act")).output).toBe('Done.\n{"n":null}');
    expect((await call("access_mcp_resource", { uri: "a://b" })).output).toBe("Read.");

    const connection = new ServerConnection({ name: "test", url });
    onCleanup(() => connection.close());
    expect(await fetchAttachable(connection, { kind: "prompt", key: "p", values: {} }, {})).toEqual([
      text("Ask."),
    ]);
  });

  test.each(BAD_ANSWERS)("%s fails the call at once", async (_name, message, expected) => {
    const server = await startHandshakeServer({ "tools/call": answering(message) });
    const { call } = await openServer(server, { timeoutMs: Infinity });
    expect(await call("act")).toMatchObject({ isError: true, output: expect.stringMatching(expected) });
  });

  test("an id that comes back as a string is accepted", async () => {
    const server = await startHandshakeServer({
      "tools/call": ({ id }, response) =>
        write(response, { id: String(id), result: { content: [text("Done.")] } }),
    });
    expect((await (await openServer(server)).call("act")).output).toBe("Done.");
  });

  test("an error with id null keeps its words when it refuses the connection", async () => {
    const error = { code: -32600, message: "Unknown client" };
    const server = await startHandshakeServer({ initialize: answering({ id: null, error }) });
    await expect(openServer(server)).rejects.toThrow("Unknown client");
  });
});

test.each(BAD_ANSWERS)(
  "on the old SSE transport, %s fails the call at once",
  async (_, message, expected) => {
    let write: (message: object) => void;
    const { url } = await serveHttp(async (request, response) => {
      if (request.method === "GET") {
        write = openStream(response);
        return response.write("event: endpoint\ndata: /messages\n\n");
      }
      if (request.url !== "/messages") return response.writeHead(405).end();
      const { id, method } = (await json(request)) as RpcRequest;
      response.writeHead(202).end();
      if (method === "initialize") write({ id, result: { ...INITIALIZED, capabilities: { tools: {} } } });
      if (method === "tools/list") write({ id, result: { tools: [PLAIN_TOOL] } });
      if (method === "tools/call") write({ id, ...message });
    });
    const { call } = await openServer({ url }, { timeoutMs: Infinity });
    expect((await call("act")).output).toMatch(expected);
  },
);

test("an error under HTTP 400 is told as the server's error", async () => {
  const error = { code: -32700, message: "Bad date" };
  const server = await startHandshakeServer({
    "tools/call": (_, response) => sendJson(response, { jsonrpc: "2.0", id: null, error }, 400),
  });
  expect((await (await openServer(server)).call("act")).output).toMatch(/with error -32700[^]*Bad date/);
});

test("progress with null fields is reported", async () => {
  const server = await startHandshakeServer({
    "tools/call"({ id, params }, response) {
      const write = openStream(response);
      const progress = { ...(params?._meta as object), progress: 1, total: null, message: null };
      write({ id: null, method: "notifications/progress", params: progress });
      finish = () => write({ id, result: { content: [text("Done.")] } });
    },
  });
  let finish: () => void;
  const { call } = await openServer(server, { timeoutMs: Infinity });
  expect((await call("act", {}, { emitUpdate: () => finish() })).output).toBe("Done.");
});

test("connectMcp says what it left out", async () => {
  const tools = [PLAIN_TOOL, { name: "bare" }];
  const { server } = await openServer(await startHandshakeServer({ "tools/list": () => ({ tools }) }));
  expect(server.leftOut).toEqual([{ name: "bare", problem: expect.stringContaining("inputSchema") }]);
});

test.each([
  ["a summary", ["Found 12."], { total: 1 }, true],
  ["part of it", ['{"a":1}'], { a: 1, b: 2 }, true],
  ["it, in another order", ['{ "b": 2, "a": 1 }'], { a: 1, b: 2 }, false],
  ["it, in a sentence", ['Weather: {\n "a": 1 }.'], { a: 1 }, false],
  ["its one field", ["Line\nline"], { content: "Line\nline" }, false],
  ["its items, a block each", ['{"a":1}', "b"], { result: [{ a: 1 }, "b"] }, false],
])("structured content, when the text is %s", async (_, texts, structuredContent, isAdded) => {
  const server = await startHandshakeServer({
    "tools/call": () => ({ content: texts.map(text), structuredContent }),
  });
  const expected = isAdded ? [...texts, JSON.stringify(structuredContent)] : texts;
  expect((await (await openServer(server)).call("act")).output).toBe(expected.join("\n"));
});

describe("limits", () => {
  const MEGABYTE = "x".repeat(1e6);

  test.each([
    ["JSON", 200, "application/json", '{"result":"', MEGABYTE, "64 MB"],
    ["error page", 500, "text/html", "", MEGABYTE, "64 MB"],
    ["event", 200, "text/event-stream", "id: 1\n\ndata: ", MEGABYTE, "64 MB"],
    [
      "run of small events",
      200,
      "text/event-stream",
      "",
      'data: {"jsonrpc":"2.0","method":"x"}\n\n'.repeat(100),
      "50,000 events",
    ],
  ])("an endless %s is cut off, and the next call works", async (_, status, type, start, piece, limit) => {
    const source = new Readable({ read: () => source.push(piece) });
    const server = await startHandshakeServer({
      "tools/call"(_request, response) {
        if (source.destroyed) return { content: [text("Done.")] };
        response.writeHead(status, { "content-type": type }).write(start);
        return source.pipe(response).on("close", () => source.destroy());
      },
    });
    const { call } = await openServer(server, { timeoutMs: Infinity });
    expect(await call("act")).toMatchObject({ isError: true, output: expect.stringContaining(limit) });
    await expect.poll(() => source.destroyed, PATIENT).toBe(true);
    expect((await call("act")).output).toBe("Done.");
  });

  test("a notification stream is limited by the event, and given up after one that is too large", async () => {
    const server = await startHandshakeServer();
    const heard: unknown[] = [];
    const connection = new ServerConnection(
      { name: "test", url: server.url },
      { onTraffic: ({ message }) => heard.push((message as RpcRequest).method) },
    );
    onCleanup(() => connection.close());
    await connection.refresh();
    await expect.poll(() => server.streams.size, PATIENT).toBe(1);
    for (const write of server.streams)
      for (const size of [33, 33, 65]) write({ method: "big", params: { data: MEGABYTE.repeat(size) } });
    await expect.poll(() => server.streams.size, PATIENT).toBe(0);
    expect(heard.filter((method) => method === "big")).toHaveLength(2);
    expect((await connection.refresh()).catalog?.tools).toEqual([PLAIN_TOOL]);
  });

  const paged = (pages: number, description = "") =>
    startHandshakeServer({
      "tools/list": ({ params }) => {
        const page = Number(params?.cursor ?? 1);
        const tools = [{ ...PLAIN_TOOL, name: `t${page}`, description }];
        return { tools, nextCursor: page < pages ? `${page + 1}` : null };
      },
    });

  test("a list of 70 pages is read", async () => {
    expect((await openServer(await paged(70))).names()).toHaveLength(70);
  });

  test.each([
    ["500 pages", ""],
    ["64 MB", MEGABYTE.repeat(8)],
  ])("an endless list is refused at %s", async (limit, description) => {
    await expect(openServer(await paged(Infinity, description))).rejects.toMatchObject({
      code: "mcp-too-large",
      message: expect.stringContaining(`more than ${limit}`),
    });
  });
});

test("events are filtered alike wherever their stream is split", async () => {
  const stream = "id: 1\r\ndata: a\r\ndata:b\r\n\r\nid: 2\rdata: drop\r\r: note\ndata: c\n\n";
  for (let at = 1; at < stream.length; at++) {
    const filter = filterEvents((data) => data !== " drop");
    const pieces = new ReadableStream<string>({
      start(output) {
        for (const piece of [stream.slice(0, at), stream.slice(at)]) output.enqueue(piece);
        output.close();
      },
    });
    expect(await new Response(pieces.pipeThrough(filter)).text()).toBe(
      "id: 1\ndata: a\ndata:b\n\nid: 2\n\n: note\ndata: c\n\n",
    );
  }
});
