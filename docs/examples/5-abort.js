// A deadline for the whole run. The tool hears of it through its signal.
import { setTimeout as sleep } from "node:timers/promises";
import { Agent, createTool } from "wireloupe";
import { endpoint } from "./endpoint.js";

const buildSite = createTool({
  name: "build_site",
  description: "Builds the web site. It takes a minute.",
  timeoutMs: 90_000,
  execute: (_, { abortSignal }) => sleep(60_000, "Built.", { signal: abortSignal }),
});
const agent = new Agent({ ...endpoint, tools: [buildSite] });

const deadline = setTimeout(() => agent.abort("Out of time."), Number(process.env.DEADLINE_MS ?? 10_000));
const { status, outputText, error } = await agent.run("Build the site.");
clearTimeout(deadline);
console.log(`${status}: ${error?.message ?? outputText}`);
