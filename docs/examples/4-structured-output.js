// A tool that ends the run hands in data that has been checked against its schema.
import { Agent, createTool } from "wireloupe";
import { z } from "zod";
import { endpoint } from "./endpoint.js";

const fileTicket = createTool({
  name: "file_ticket",
  description: "Files the report as a ticket.",
  inputSchema: z.object({
    title: z.string(),
    severity: z.enum(["low", "high"]),
    labels: z.array(z.string()).default([]),
  }),
  lifecycle: { completesRun: true },
  execute: (ticket) => ticket,
});
const agent = new Agent({
  ...endpoint,
  tools: [fileTicket],
  completionPolicy: { requireCompletionTool: true },
});

const { toolCalls, error } = await agent.run("Report: the app loses my draft whenever I rotate the phone.");
console.log(
  error?.message ?? JSON.stringify(toolCalls.findLast((call) => call.name === "file_ticket")?.output),
);
