// A chat in the terminal, printed as it streams. An empty line ends it.
import { createInterface } from "node:readline";
import { Agent } from "wireloupe";
import { endpoint } from "./endpoint.js";

const agent = new Agent({ ...endpoint, systemPrompt: "Answer in a sentence or two." });
agent.subscribe((event) => {
  if (event.type === "assistant-text-delta") process.stdout.write(event.text);
});

process.stdout.write("> ");
for await (const line of createInterface({ input: process.stdin })) {
  if (!line.trim()) break;
  const { error } = await (agent.hasRun ? agent.continue(line) : agent.run(line));
  process.stdout.write(error ? `${error.message} ${error.remedy}\n> ` : "\n> ");
}
process.stdin.destroy();
