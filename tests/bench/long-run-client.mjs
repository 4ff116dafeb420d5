// One sample: takes 500 turns with one client, and reports this process's CPU time for the last 50.
import assert from "node:assert/strict";
import { answerOf } from "./answer.mjs";
import { cpuTime, importPeer, report } from "./library-sample.mjs";
import { APIS } from "./mock-streams.mjs";

const [client, origin, api, protocol, contextLimit] = process.argv.slice(2);
const TURNS = 500;
const MEASURED = 50;
const baseUrl = `${origin}/${protocol}/v1`;
const system = answerOf(1000);
const task = "Find out why the totals are wrong.";
const inputSchema = { type: "object", properties: { path: { type: "string" } }, required: ["path"] };

/** About 2 kB each, as text and as JSON. */
const code = answerOf(500, "code");
const RESULTS = {
  read_file: (path) => `// ${path}\n${code}`,
  find_uses: (path) => ({ uses: code.split("\n", 17).map((text, line) => ({ path, line, text })) }),
};

const turnEnds = [];
const endTurn = () => turnEnds.push(cpuTime());
const tools = Object.entries(RESULTS).map(([name, result]) => ({
  name,
  description: `Takes a file's path, and does what ${name} says.`,
  inputSchema,
  execute({ path }) {
    endTurn();
    return result(path);
  },
}));

const CLIENTS = {
  /** Posts the history that the client before it has built, as it was at each turn. */
  async floor() {
    const body = await (await fetch(`${origin}/latest`)).json();
    const key = body.input ? "input" : "messages";
    const entriesPerTurn = Math.round(body[key].length / TURNS);
    for (let left = TURNS - 1; left >= 0; left--) {
      const history = body[key].slice(0, body[key].length - left * entriesPerTurn);
      const response = await fetch(baseUrl + APIS[api].path, {
        method: "POST",
        body: JSON.stringify({ ...body, [key]: history }),
      });
      await response.text();
      endTurn();
    }
  },
  async ours() {
    const { Agent } = await import("wireloupe");
    const agent = new Agent({
      providerId: "openai-compatible",
      baseUrl,
      modelId: "bench",
      api,
      protocol,
      systemPrompt: system,
      tools,
      maxIterations: TURNS,
      contextLimit: Number(contextLimit) || undefined,
    });
    agent.subscribe(() => {});
    await agent.run(task);
  },
  async vercel() {
    const { streamText, jsonSchema, stepCountIs } = await importPeer("ai");
    const { createOpenAICompatible } = await importPeer("@ai-sdk/openai-compatible");
    await streamText({
      model: createOpenAICompatible({ name: "bench", baseURL: baseUrl })("bench"),
      system,
      prompt: task,
      tools: Object.fromEntries(
        tools.map(({ name, ...tool }) => [name, { ...tool, inputSchema: jsonSchema(inputSchema) }]),
      ),
      stopWhen: stepCountIs(TURNS),
    }).consumeStream();
  },
};

await CLIENTS[client]();
assert.equal(turnEnds.length, TURNS);
report({ cpu: turnEnds.at(-1) - turnEnds.at(-1 - MEASURED) });
