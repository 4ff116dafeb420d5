import { createServer } from "node:http";
import { once } from "node:events";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { API_NAMES } from "../../src/apis/index.ts";
import { Agent, connectMcp, createGateway, createTool } from "../../src/index.ts";
import { CALL_FORMATS, DIALECT_NAMES, PROTOCOL_NAMES } from "../../src/protocols/catalogue.ts";
import { startEndpoint } from "../support/scripted-endpoint.ts";
import { never } from "../support/scripted-model.ts";
import { seededChoices } from "../support/seeded-random.ts";
import { signatureFor, STRICT_PROVIDERS } from "../support/strict-provider.ts";
import { faultyReplies, inputSchema } from "./faulty-replies.ts";
import { RUNS, SEED, TIMEOUT } from "./size.ts";

const RUNS_PER_AGENT = 25;

/** An MCP server with sessions. A restart forgets them and drops every connection, as a real one's does. */
async function startMcpServer(onCall) {
  let session = 0;
  const server = createServer((request, response) => {
    if (request.method !== "POST") return void response.writeHead(405).end();
    const answer = ({ id, method, params }) => {
      const headers = { "content-type": "application/json", "mcp-session-id": `s${session}` };
      const reply = (result) =>
        response.writeHead(200, headers).end(JSON.stringify({ jsonrpc: "2.0", id, result }));
      const known = request.headers["mcp-session-id"];
      if (method === "initialize")
        return reply({
          protocolVersion: "2025-11-25",
          capabilities: { tools: {} },
          serverInfo: { name: "s", version: "1" },
        });
      if (known !== `s${session}`) return response.writeHead(known ? 404 : 400).end();
      if (id === undefined) return response.writeHead(202).end();
      if (method === "tools/list") return reply({ tools: [{ name: "remote", inputSchema }] });
      if (method === "tools/call") onCall(params.arguments.ticket);
      return reply({ content: [{ type: "text", text: "Done" }] });
    };
    json(request).then(answer, () => response.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return {
    url: `http://127.0.0.1:${server.address().port}/mcp`,
    restart: () => (session++, server.closeAllConnections()),
  };
}

test(
  `${RUNS} runs with faults at random points keep every promise (seed ${SEED})`,
  { timeout: TIMEOUT },
  async () => {
    const random = seededChoices(SEED);
    const { chance, pick } = random;
    const executed = [];
    const refusals = [];
    const replyFor = faultyReplies(random);
    let dialect;
    const endpoint = await startEndpoint((request) => {
      const refusal = STRICT_PROVIDERS[request.path](request.body);
      if (refusal) refusals.push({ refusal, body: request.body });
      const reply = replyFor(request.path, request.body.tools ? undefined : dialect);
      return "body" in reply ? reply : { ...reply, signature: signatureFor(request.body) };
    });
    onTestFinished(() => endpoint.close());
    const config = { baseUrl: endpoint.url, modelId: "scripted", backoffMs: [0, 0], silenceTimeoutMs: 60 };
    const model = createGateway({ providerConfigs: [{ providerId: "test", ...config }] }).createAgentModel({
      providerId: "test",
      ...config,
    });

    let remoteCalls = 0;
    const server = await startMcpServer((ticket) => {
      executed.push(ticket);
      remoteCalls++;
      if (chance(0.05)) server.restart();
    });
    const mcp = await connectMcp({ name: "mcp", url: server.url });
    onTestFinished(() => mcp.close());
    const local = createTool({
      name: "local",
      inputSchema,
      timeoutMs: 10,
      execute: ({ ticket }) => (
        executed.push(ticket),
        pick([() => ticket, () => "x ".repeat(900), never, () => JSON.parse("{")])()
      ),
    });

    const endings = new Set();
    let agent;
    let expected;
    for (let index = 0; index < RUNS; index++) {
      if (index % RUNS_PER_AGENT === 0) {
        agent = new Agent({
          model,
          tools: [local, ...mcp.tools],
          dialect: (dialect = pick(DIALECT_NAMES)),
          strict: chance(0.2),
          contextLimit: 3000,
          maxIterations: 6,
        });
        expected = [];
      }
      const before = agent.snapshot().messages;
      let restored = false;
      const stop = agent.subscribe((event) => {
        if (restored) return;
        if (event.type === "message-added") expected.push(event.message.id);
        if (chance(0.05)) agent.setProtocol(pick([...PROTOCOL_NAMES, "xml"]));
        if (chance(0.05)) agent.setDialect((dialect = pick(DIALECT_NAMES)));
        if (chance(0.05)) agent.setApi(pick(API_NAMES));
        if (chance(0.008)) agent.abort();
        if (chance(0.004)) server.restart();
        if (chance(0.002)) {
          // Cut anywhere, even between a call and its result.
          const kept = before.slice(0, 1 + before.indexOf(pick(before)));
          agent.restore(JSON.parse(JSON.stringify(kept)));
          expected = kept.map(({ id }) => id);
          restored = true;
        }
      });
      const input = before.length > 0 && chance(0.1) ? undefined : `Task ${index}`;
      const result = await agent.continue(input);
      stop();

      const { messages, pendingToolCalls } = agent.snapshot();
      endings.add(result.error?.code ?? result.status);
      expect(messages.map(({ id }) => id)).toEqual(expected);
      expect(new Set(expected).size).toBe(expected.length);
      expect(result.messages.slice(0, before.length)).toEqual(before);
      expect(result.messages.filter(({ content }) => input && content[0]?.text === input)).toHaveLength(
        input ? 1 : 0,
      );
      if (!restored) expect(pendingToolCalls).toEqual([]);
      expect(refusals).toEqual([]);
    }

    expect(new Set(executed).size).toBe(executed.length);
    expect(executed.filter((ticket) => !/ #\d+\.$/.test(ticket))).toEqual([]);
    const ways = new Set(executed.map((ticket) => ticket.split(" #")[0]));
    expect(ways.size).toBe(API_NAMES.length * CALL_FORMATS.length);
    expect(remoteCalls).toBeGreaterThan(RUNS / 20);
    expect([...endings]).toEqual(expect.arrayContaining(["completed", "aborted", "connection-broken"]));
    expect(endings).not.toContain("unexpected");
  },
);
