// One agent for each thread, so each has a memory of its own.
import { Agent } from "wireloupe";
import { endpoint } from "./endpoint.js";

/** @type {Map<string, Agent>} */
const threads = new Map();

/** @param {string} thread @param {string} text */
async function reply(thread, text) {
  const agent = threads.get(thread) ?? new Agent(endpoint);
  threads.set(thread, agent);
  const { outputText, usage } = await agent.run(text);
  console.log(`#${thread}: ${outputText} (${usage.totalInputTokens} input tokens so far)`);
}

await reply("travel", "I am going to Chengdu.");
await reply("cooking", "I have two eggs.");
await reply("travel", "Where am I going?");
