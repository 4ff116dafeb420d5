// An agent's run in the page: a model that reads a file on every turn, and a conversation that lets it.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { defaultSettings } from "../../dist/lib/agent/settings.js";
import { APIS } from "./mock-streams.mjs";
import { appearance, importText } from "./page.mjs";

export const READ_FILE = {
  name: "read_file",
  description: "Reads a file.",
  inputSchema: { type: "object", properties: { path: { type: "string" } } },
};
/** About 2 kB. */
export const FILE = Array.from(
  { length: 50 },
  (_, line) => `export const value${line} = compute(${line}, "text");`,
).join("\n");

export function replyAt(turn) {
  const path = `src/module-${turn}.ts`;
  return {
    text: `The last result points to \`${path}\`, so I will look there **next**.`,
    call: { id: `call_${turn}`, name: READ_FILE.name, input: { path } },
  };
}

/** After "turns=N" it calls on N turns and then says "Finished". `beforeTurn` may hold a reply back. */
export async function startAgentModel(beforeTurn = async () => {}) {
  async function answer(request, response) {
    response.setHeader("access-control-allow-origin", "*").setHeader("access-control-allow-headers", "*");
    if (request.method !== "POST") return void response.end();
    const { messages } = await json(request);
    const order = JSON.stringify(messages.findLast(({ role }) => role === "user").content);
    const turn = 1 + messages.filter(({ role }) => role === "tool").length;
    await beforeTurn(turn);
    const reply = turn > Number(/turns=(\d+)/.exec(order)[1]) ? { text: "Finished." } : replyAt(turn);
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(APIS["chat-completions"].events(reply).join(""));
  }
  const server = createServer((request, response) => void answer(request, response)).unref();
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${server.address().port}`;
}

/** Opens a new conversation that has the tool. The page must be connected to the model. */
export async function openAgentConversation(page, title) {
  const settings = {
    ...defaultSettings(),
    maxIterations: 1000,
    userTools: [{ ...READ_FILE, body: { kind: "canned", result: FILE } }],
  };
  const messages = [{ id: "hello", role: "user", content: [{ type: "text", text: title }], createdAt: 0 }];
  const now = Date.now();
  const conversation = { id: title, title, createdAt: now, updatedAt: now, settings, checkpoints: [] };
  const snapshot = { format: "wireloupe", version: 1, conversation, messages };
  await importText(page, JSON.stringify(snapshot));
  await page.getByRole("log").getByText(title).waitFor();
}

export async function runAgent(page, turns) {
  const box = page.getByRole("textbox", { name: "Message", exact: true });
  await box.fill(`Tidy up. turns=${turns}`);
  // Polling for the text would cost the page more than the run does.
  await Promise.all([page.evaluate(appearance, "Finished."), box.press("Enter")]);
}
