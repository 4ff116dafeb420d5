import { createServer } from "node:http";
import { once } from "node:events";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { API_NAMES } from "../../src/apis/index.ts";
import { Agent, connectMcp, createGateway, createTool } from "../../src/index.ts";
import { createGate, deltaEvent, errorReply, startEndpoint } from "../support/scripted-endpoint.ts";
import { never, xmlCall } from "../support/scripted-model.ts";
import { signatureFor, STRICT_PROVIDERS } from "../support/strict-provider.ts";

const SEED = Number(process.env.SEED ?? 1);
const RUNS = Number(process.env.RUNS ?? 1000);
const RUNS_PER_AGENT = 25;
const inputSchema = { type: "object", properties: { ticket: { type: "string" } }, required: ["ticket"] };

function seeded(seed) {
  let state = seed;
  const next = () => (state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0) / 2 ** 32;
  return { chance: (odds) => next() < odds, pick: (items) => items[Math.floor(next() * items.length)] };
}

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

/** Every call that it makes carries a ticket that no other call has. */
function faultyReplies({ pick }) {
  let tickets = 0;
  const ticket = () => ({ ticket: `t${++tickets}` });
  const stall = () => createGate();
  return (xml) => {
    const local = () =>
      xml ? { text: xmlCall("local", ticket()) } : { toolCalls: [{ name: "local", input: ticket() }] };
    const remote = () =>
      xml
        ? { text: xmlCall("use_mcp_tool", { server_name: "mcp", tool_name: "remote", arguments: ticket() }) }
        : {
            toolCalls: [
              { name: "remote", input: ticket(), id: "same" },
              { name: "local", input: ticket(), id: "same" },
            ],
          };
    const answer = () => ({ reasoning: "Hm.", text: ["An ", "answer."] });
    const faults = [
      () => ({ ...local(), cut: true }),
      () => ({ ...local(), finishReason: "length" }),
      () => ({ text: ["Half ", "<loc"], cut: true }),
      () => ({ text: [stall()] }),
      () => ({ text: ["Half ", stall()] }),
      () => ({ ...errorReply(429, "Slow down."), headers: { "Retry-After": "0" } }),
      () => errorReply(500, "Oops."),
      () => ({ body: "<html>Bad gateway\u0000", contentType: "text/html" }),
      () => ({ body: [deltaEvent({ content: "a" }), "data: {{{\n\n", 'data: {"choices":[null,7]}\n\n'] }),
      () => ({ text: "" }),
      () => ({ reasoning: "Only thought." }),
      () => ({
        toolCalls: [{ name: pick(["local", "no.such tool", ""]), arguments: pick(['{"tick', "[1]", ""]) }],
      }),
      () => ({
        text: pick(["<local><ticket>", "<local></local>", "</think>", "<use_mcp_tool></use_mcp_tool>"]),
      }),
    ];
    return pick([
      local,
      local,
      remote,
      remote,
      answer,
      answer,
      answer,
      pick(faults),
      pick(faults),
      pick(faults),
    ])();
  };
}

test(
  `${RUNS} runs with faults at random points keep every promise (seed ${SEED})`,
  { timeout: 600_000 },
  async () => {
    const random = seeded(SEED);
    const { chance, pick } = random;
    const executed = [];
    const refusals = [];
    const replyFor = faultyReplies(random);
    const endpoint = await startEndpoint((request) => {
      const refusal = STRICT_PROVIDERS[request.path](request.body);
      if (refusal) refusals.push({ refusal, body: request.body });
      const reply = replyFor(!request.body.tools);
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
        if (chance(0.05)) agent.setProtocol(pick(["xml", "native"]));
        if (chance(0.02)) agent.setApi(pick(API_NAMES));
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
    expect(remoteCalls).toBeGreaterThan(RUNS / 20);
    expect([...endings]).toEqual(expect.arrayContaining(["completed", "aborted", "connection-broken"]));
    expect(endings).not.toContain("unexpected");
  },
);
