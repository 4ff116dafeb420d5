// A history is plain JSON. Another agent can take it up, under either protocol.
import { Agent } from "wireloupe";
import { endpoint } from "./endpoint.js";

const today = new Agent(endpoint);
await today.run("My locker is number 42.");
const saved = JSON.stringify(today.snapshot().messages);

const tomorrow = new Agent(endpoint);
tomorrow.restore(JSON.parse(saved));
console.log((await tomorrow.continue("Which locker is mine?")).outputText);
