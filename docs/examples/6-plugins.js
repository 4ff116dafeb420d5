// A plugin brings tools and hooks. This one keeps notes, and guards them.
import { Agent, createTool } from "wireloupe";
import { endpoint } from "./endpoint.js";

/** @type {unknown[]} */
const notes = [];

/** @type {import("wireloupe").AgentPlugin} */
const notebook = {
  name: "notebook",
  manifest: { capabilities: ["tools", "hooks"] },
  setup: () => ({
    tools: [
      createTool({
        name: "keep_note",
        description: "Keeps a note for later.",
        inputSchema: { type: "object", properties: { text: { type: "string" } }, required: ["text"] },
        execute: ({ text }) => `Kept as note ${notes.push(text)}.`,
      }),
    ],
  }),
  hooks: {
    beforeTool: ({ input }) =>
      /password/i.test(JSON.stringify(input))
        ? { skip: true, reason: "Notes must not hold passwords." }
        : undefined,
    afterRun: ({ result }) => console.log(`${result.iterations} turns; notes: ${JSON.stringify(notes)}`),
  },
};

await new Agent({ ...endpoint, plugins: [notebook] }).run("Note that the bins go out on Tuesday.");
