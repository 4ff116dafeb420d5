import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { afterEach, describe, expect, test } from "vitest";
import { textOf } from "../../src/agent/message.ts";
import { importConversation } from "../../src/index.ts";
import { cleanUp, onCleanup } from "../support/cleanup.ts";
import { ask, COMMAND, post, startRecorder, temporaryFolder } from "../support/commands.ts";
import { serveHttp } from "../support/loopback-http.ts";
import { createGate, errorReply, startEndpoint } from "../support/scripted-endpoint.ts";
import { STREAM_WRITERS } from "../support/scripted-streams.ts";

afterEach(cleanUp);

const KEY = "sk-live-4f9a8b7c6d5e4f3a2b1c";
const streamOf = (text) => STREAM_WRITERS["/v1/chat/completions"]({ text }, 1).map(String).join("");
const textsIn = async (file) => (await importConversation(file)).messages.map(textOf);

async function recording(...script) {
  const endpoint = await startEndpoint(...script);
  onCleanup(endpoint.close);
  const recorder = await startRecorder(endpoint.url);
  return { endpoint, recorder, url: `${recorder.proxy}/chat/completions` };
}

/** Unlike `fetch`, it sends any header and decodes nothing. */
async function raw(origin, options, body?) {
  const [response] = await once(request(origin, options).end(body), "response");
  return Object.assign(response, { bytes: await buffer(response) });
}

/** A frame that holds its content as one raw block. */
function zstd(text) {
  const content = Buffer.from(text);
  const head = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0x00, 0x50, 0, 0, 0]);
  head.writeUIntLE((content.length << 3) | 1, 6, 3);
  return Buffer.concat([head, content]);
}

describe("the agent notices nothing", () => {
  test("any method, path, header and byte goes both ways, and the request is listed", async () => {
    const bytes = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));
    let received;
    const upstream = await serveHttp(
      async (incoming, response) => {
        received = { headers: incoming.rawHeaders, bytes: await buffer(incoming) };
        response
          .writeHead(207, "Partly", ["Set-Cookie", "a=1", "Set-Cookie", "b=2", "Content-Type", "audio/wav"])
          .end(bytes);
      },
      { cors: false },
    );
    const recorder = await startRecorder(`${upstream.origin}/base/?tenant=7`);
    const headers = { "Anthropic-Beta": "one,two", "Content-Length": "256" };
    const response = await raw(
      recorder.proxy,
      { method: "PUT", path: "//a/%2e%2e/b?x=%20y", headers },
      bytes,
    );

    expect(upstream.requests).toMatchObject([{ method: "PUT", path: "/base//a/%2e%2e/b?x=%20y&tenant=7" }]);
    expect(received.headers.slice(0, 6)).toEqual([
      "Host",
      new URL(upstream.origin).host,
      ...Object.entries(headers).flat(),
    ]);
    expect(received.bytes).toEqual(bytes);
    expect(response).toMatchObject({
      statusCode: 207,
      statusMessage: "Partly",
      bytes,
      headers: { "set-cookie": ["a=1", "b=2"] },
    });
    await expect(importConversation(await recorder.recorded(1))).rejects.toThrow("only these: PUT /base//b");
  });

  test("a reply is passed on before it has ended, and an abort reaches the upstream", async () => {
    const { endpoint, recorder, url } = await recording([{ text: ["So far", createGate(), "never"] }]);
    const response = await post(url, ask("Hello"));
    let text = "";
    for await (const piece of response.body.pipeThrough(new TextDecoderStream()))
      if ((text += piece).includes("So far")) break;
    await endpoint.requests[0].closed;
    const [, reply] = (await importConversation(await recorder.recorded(1))).messages;
    expect(reply).toMatchObject({ content: [{ text: "So far" }], turn: { finishReason: "aborted" } });
  });

  test("a stream that breaks is broken for the agent too, and a refusal keeps its status", async () => {
    const { recorder, url } = await recording([
      { text: "Half", cut: true },
      { ...errorReply(429, "Slow down."), headers: { "retry-after": "3" } },
    ]);
    await expect((await post(url, ask("One"))).text()).rejects.toThrow("terminated");
    const refused = await post(url, ask("Two"));
    expect([refused.status, refused.headers.get("retry-after")]).toEqual([429, "3"]);
    const { conversations } = await importConversation(await recorder.recorded(2));
    expect(conversations.map(({ messages }) => messages[1].turn.failure.message)).toEqual([
      expect.stringContaining("closed the connection"),
      expect.stringContaining("429"),
    ]);
  });

  test("an upstream that is not there gives a 502 with the cause", async () => {
    const { endpoint, recorder, url } = await recording([]);
    await endpoint.close();
    const response = await post(url, ask("x".repeat(2e6)));
    expect([response.status, (await response.json()).error.message]).toEqual([
      502,
      expect.stringContaining("ECONNREFUSED"),
    ]);
    const { messages } = await importConversation(await recorder.recorded(1));
    expect(messages[1].turn.failure.detail).toContain("ECONNREFUSED");
  });

  test.each([
    ["gzip", gzipSync],
    ["br", brotliCompressSync],
    ["zstd", zstd],
  ])("%s passes as it is, and is read", async (encoding, compress) => {
    const [sent, answer] = [compress(JSON.stringify(ask("压缩？"))), compress(streamOf("压缩。"))];
    let received;
    const upstream = await serveHttp(async (incoming, response) => {
      received = await buffer(incoming);
      response.writeHead(200, { "content-encoding": encoding }).end(answer);
    });
    const recorder = await startRecorder(upstream.origin);
    const response = await raw(
      `${recorder.proxy}/chat/completions`,
      { method: "POST", headers: { "content-encoding": encoding } },
      sent,
    );
    expect([received, response.bytes, response.headers["content-encoding"]]).toEqual([
      sent,
      answer,
      encoding,
    ]);
    expect(await textsIn(await recorder.recorded(1))).toEqual(["压缩？", "压缩。"]);
  });

  test("bodies that cannot be read pass, and the turns around them are kept", async () => {
    const upstream = await serveHttp((incoming, response) => {
      const isDamaged = incoming.url === "/damaged";
      response
        .writeHead(200, isDamaged ? { "content-encoding": "gzip" } : {})
        .end(isDamaged ? "no gzip" : streamOf("Fine"));
    });
    const recorder = await startRecorder(upstream.origin);
    for (const [path, body, headers] of [
      ["/damaged", "{"],
      ["/deep", "[".repeat(1e5)],
      ["/odd", "{}", { "content-encoding": "lzw" }],
    ])
      expect((await raw(recorder.proxy, { path, method: "POST", headers }, body)).statusCode).toBe(200);
    await (await post(`${recorder.proxy}/chat/completions`, ask("Hello"))).text();
    const { messages, omissions } = await importConversation(await recorder.recorded(4));
    expect(messages.map(textOf)).toEqual(["Hello", "Fine"]);
    expect(omissions).toEqual([expect.stringContaining("(POST /damaged, POST /deep, POST /odd): 3")]);
  });

  test("a request that offers HTTP/2 is answered and recorded like any other", async () => {
    const { recorder, url } = await recording(["One", "Two"]);
    const headers = { connection: "Upgrade, HTTP2-Settings", upgrade: "h2c", "http2-settings": "AAMAAABk" };
    for (const { texts, answer } of [
      { texts: ["Q"], answer: "One" },
      { texts: ["Q", "One", "x".repeat(300_000)], answer: "Two" },
    ]) {
      const { bytes } = await raw(url, { method: "POST", headers }, JSON.stringify(ask(...texts)));
      expect(String(bytes)).toContain(answer);
    }
    expect((await textsIn(await recorder.recorded(2))).at(-1)).toBe("Two");
  });

  test("a WebSocket is joined up unread", async () => {
    const upstream = createServer().on("upgrade", (_, socket) => {
      socket.write("HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n");
      socket.pipe(socket);
    });
    await once(upstream.listen(0, "127.0.0.1"), "listening");
    onCleanup(() => upstream.close());
    const recorder = await startRecorder(`http://127.0.0.1:${upstream.address().port}`);
    const headers = { connection: "Upgrade", upgrade: "websocket" };
    const [, socket] = await once(request(`${recorder.proxy}/responses`, { headers }).end(), "upgrade");
    expect(String(await once(socket.end("echo"), "data"))).toBe("echo");
    expect(await recorder.recorded(1)).toContain('"status":101');
  });

  test("a page that stops reading holds nothing up", async () => {
    const { recorder, url } = await recording(() => "x".repeat(2e6));
    const { port } = new URL(recorder.page);
    const stalled = connect(Number(port), "127.0.0.1")
      .on("error", () => {})
      .pause();
    onCleanup(() => stalled.destroy());
    stalled.write(`GET /recording HTTP/1.1\r\nHost: 127.0.0.1:${port}\r\n\r\n`);
    for (let turn = 0; turn < 10; turn++)
      expect(await (await post(url, ask(`Turn ${turn}`))).text()).toContain("[DONE]");
  });

  test.runIf(process.platform === "linux")("a full disk is reported, and requests go on", async () => {
    const { endpoint } = await recording(["Still here"]);
    const recorder = await startRecorder(endpoint.url, { out: "/dev/full" });
    expect(await (await post(`${recorder.proxy}/chat/completions`, ask("Hello"))).text()).toContain(
      "Still here",
    );
    expect(await (await fetch(new URL("/recorder", recorder.page))).json()).toMatchObject({
      writeError: expect.stringContaining("ENOSPC"),
    });
  });
});

describe("what is private stays so", () => {
  test("credentials reach the upstream, and neither the file, the feed nor the terminal", async () => {
    const secrets = [
      KEY,
      "sk-1234",
      "AIzaSyQuery0123456789",
      "cookie-value-0123456789",
      "field-key-0123456789",
      "upstream-key-0123456789",
      "granted-0123456789",
    ];
    const upstream = await serveHttp((incoming, response) => {
      if (incoming.url.startsWith("/oauth"))
        return response.end(JSON.stringify({ access_token: secrets[6] }));
      const echo = JSON.stringify({ error: { message: `Wrong: ${secrets.slice(0, 6).join(" ")}` } });
      response.writeHead(401, { "set-cookie": secrets[3], "x-request-id": KEY }).write(echo.slice(0, 40));
      setImmediate(() => response.end(echo.slice(40)));
    });
    const recorder = await startRecorder(`${upstream.origin}?api_key=${secrets[5]}`);
    const headers = {
      authorization: `Bearer ${KEY}`,
      "x-api-key": secrets[1],
      cookie: `session=${secrets[3]}`,
    };
    const response = await post(
      `${recorder.proxy}/chat/completions?key=${secrets[2]}`,
      { ...ask(`My key is ${KEY}`), api_key: secrets[4] },
      { headers },
    );
    expect(await response.text()).toContain(KEY);
    expect(upstream.requests[0].headers).toMatchObject(headers);
    await (await post(`${recorder.proxy}/oauth/token`, { code: secrets[6] })).text();

    const status = await (await fetch(new URL("/recorder", recorder.page))).text();
    const shown = (await recorder.recorded(2)) + recorder.text() + recorder.output() + status;
    expect(secrets.filter((secret) => shown.includes(secret))).toEqual([]);
    expect(shown).toContain("My key is $API_KEY");
    if (process.platform !== "win32") expect(statSync(recorder.out).mode & 0o777).toBe(0o600);
  });

  test.each([
    { origin: "https://example.com" },
    { origin: "http://127.0.0.1:1" },
    { origin: "null" },
    { "sec-fetch-site": "same-site" },
    { host: "rebound.example.com" },
  ])("a request with %o can neither use the proxy nor read the feed", async (headers) => {
    const { endpoint, recorder } = await recording([]);
    for (const address of [
      `${recorder.proxy}/models`,
      new URL("/recording", recorder.page),
      new URL("/recorder", recorder.page),
    ])
      expect((await raw(address, { headers })).statusCode).toBe(403);
    expect(endpoint.traffic).toEqual([]);
  });

  test("it is no proxy for any other server", async () => {
    const [{ endpoint, recorder }, other] = await Promise.all([
      recording([]),
      serveHttp((_, response) => response.end()),
    ]);
    expect(new URL(recorder.proxy).hostname).toBe("127.0.0.1");
    expect((await raw(recorder.proxy, { path: `${other.origin}/` })).statusCode).toBe(403);
    await raw(recorder.proxy, { path: "/models", headers: { host: new URL(other.origin).host } });
    expect([other.requests.length, endpoint.traffic.length]).toEqual([0, 1]);
  });
});

describe("the file", () => {
  test("grows with the turns and not with their square", async () => {
    const reply = (turn) => `Reply ${turn} ${"lorem ipsum ".repeat(80)}`;
    const { recorder, url } = await recording((_, turn) => reply(turn));
    const [history, sizes] = [[], []];
    for (let turn = 0; turn < 120; turn++) {
      history.push(`Question ${turn} ${"dolor sit ".repeat(80)}`);
      await (await post(url, ask(...history))).text();
      history.push(reply(turn));
      if (turn % 40 === 39) sizes.push((await recorder.recorded(turn + 1)).length);
    }
    expect((sizes[2] - sizes[1]) / sizes[0]).toBeLessThan(1.25);
    expect(await textsIn(recorder.text())).toEqual(history);
  });

  test("survives a kill in mid-reply and mid-line, and is added to by the next run", async () => {
    const { endpoint, recorder, url } = await recording(["First", { text: ["Sec", createGate()] }, "Again"]);
    await (await post(url, ask("One"))).text();
    await post(url, ask("One", "First", "Two"));
    await expect.poll(recorder.text).toContain('\\"Sec\\"');
    await recorder.stop("SIGKILL");
    appendFileSync(recorder.out, '{"type":"data","id":"cut');
    expect(await textsIn(recorder.text())).toEqual(["One", "First", "Two", "Sec…"]);

    const next = await startRecorder(endpoint.url, { out: recorder.out });
    await (await post(`${next.proxy}/chat/completions`, ask("One", "First", "Two"))).text();
    const { messages, omissions } = await importConversation(await next.recorded(2));
    expect(messages.map(textOf)).toEqual(["One", "First", "Two", "Again"]);
    expect(omissions).toContainEqual(expect.stringContaining("cut or damaged: 1"));
  });
});

describe("the command line", () => {
  const run = (...args) =>
    spawnSync(process.execPath, [COMMAND, ...args], { encoding: "utf8", cwd: temporaryFolder() });

  test.each([
    [["record"], "Give the model's address"],
    [["record", "--upstream", "api.example.com"], "whole http or https address"],
    [["record", "--upstream", "http://me:secret@127.0.0.1:1"], "no user or password"],
    [["record", "--upstream", "http://127.0.0.1:1", "--page-port", "x"], "--page-port takes a number"],
    [["replay"], "Name one file"],
    [["open", "a", "--encoding", "ansi"], "--encoding: There is no encoding called"],
    [["open", "a", "--prot", "1"], "--prot"],
  ])("%j is refused with its cause", (args, cause) => {
    expect(run(...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
  });

  test("a file that is no recording is not written to, and one that is no conversation is not opened", () => {
    const file = join(temporaryFolder(), "notes.txt");
    writeFileSync(file, "My notes");
    expect(run("record", "--upstream", "http://127.0.0.1:1", "--out", file)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("is no recording"),
    });
    expect(readFileSync(file, "utf8")).toBe("My notes");
    expect(run("open", file)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("notes.txt: This text is not JSON"),
    });
  });

  test("each agent's setting is printed, with the API's version exactly once", async () => {
    const [bare, versioned] = await Promise.all([
      startRecorder("http://127.0.0.1:1"),
      startRecorder("http://127.0.0.1:1/v1"),
    ]);
    for (const agent of ["Cline", "Claude Code", "Codex", "pi", "OpenAI SDK", "Anthropic SDK"])
      expect(bare.output()).toContain(`  ${agent}. `);
    expect(bare.output()).toContain(`OPENAI_BASE_URL=${bare.proxy}/v1\n`);
    expect(bare.output()).toContain(`ANTHROPIC_BASE_URL=${bare.proxy}\n`);
    expect(versioned.output()).toContain(`OPENAI_BASE_URL=${versioned.proxy}\n`);
    expect(versioned.output()).toContain("It adds /v1 itself");
  });
});

test("a text alone is a turn when it goes to Responses, and none when it asks for an embedding", async () => {
  const { recorder } = await recording(["Hi"]);
  for (const path of ["/responses", "/embeddings"])
    await (await post(recorder.proxy + path, { model: "scripted", input: `To ${path}` })).text();
  const { conversations } = await importConversation(await recorder.recorded(2));
  expect(conversations.map(({ messages }) => messages.map(textOf))).toEqual([["To /responses", "Hi"]]);
});
