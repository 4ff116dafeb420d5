// Everything that a user interface needs to draw a run.
import { Agent, createTool } from "wireloupe";
import { endpoint } from "./endpoint.js";

const rollDie = createTool({
  name: "roll_die",
  description: "Rolls a six-sided die.",
  execute: () => 1 + Math.floor(Math.random() * 6),
});
const agent = new Agent({ ...endpoint, tools: [rollDie] });

agent.subscribe((event) => {
  switch (event.type) {
    case "turn-started":
      return console.log(`Turn ${event.iteration}`);
    case "assistant-reasoning-delta":
    case "assistant-text-delta":
      return process.stdout.write(event.text);
    case "assistant-message":
      return console.log(`\nThe reply ended: ${event.finishReason}`);
    case "usage-updated":
      return console.log(`\n${event.usage.inputTokens} tokens in, ${event.usage.outputTokens} out`);
    case "tool-started":
      return console.log(`Calling ${event.toolCall.toolName}`);
    case "turn-finished":
      return console.log(`Calls in this turn: ${event.toolCallCount}`);
    case "status-notice":
      return console.log(event.message);
    case "run-failed":
      return console.log(event.error.message, event.error.remedy);
    default:
  }
});

await agent.run("Roll a die for me.");
