// One sample: sends a message with images, and reports this process's CPU time for its turn and for the next.
import assert from "node:assert/strict";
import { images } from "./images-files.mjs";
import { cpuTime, report } from "./library-sample.mjs";

const [client, origin] = process.argv.slice(2);
const baseUrl = `${origin}/v1`;

const CLIENTS = {
  floor() {
    const messages = [];
    return async (text, data) => {
      const parts = data.map((it) => ({
        type: "image_url",
        image_url: { url: `data:image/png;base64,${it}` },
      }));
      messages.push({ role: "user", content: [{ type: "text", text }, ...parts] });
      const body = JSON.stringify({ model: "bench", stream: true, messages });
      const response = await fetch(`${baseUrl}/chat/completions`, { method: "POST", body });
      assert.match(await response.text(), /\[DONE\]/);
    };
  },
  async ours() {
    const { Agent } = await import("wireloupe");
    const agent = new Agent({
      providerId: "openai-compatible",
      baseUrl,
      modelId: "bench",
      apiKey: "sk-bench-0123456789",
    });
    agent.subscribe(() => {});
    return async (text, data) => {
      const parts = data.map((it) => ({ type: "image", mediaType: "image/png", data: it }));
      const { status } = await agent.run({ role: "user", content: [{ type: "text", text }, ...parts] });
      assert.equal(status, "completed");
    };
  },
};

const send = await CLIENTS[client]();
async function cpuFor(data) {
  const before = cpuTime();
  await send("Look. deltas=10", data);
  return cpuTime() - before;
}
const data = images().map(({ buffer }) => buffer.toString("base64"));
await cpuFor([]);
report({ first: await cpuFor(data), next: await cpuFor([]) });
