import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { launch, ms, ratio, sampleEach } from "./measure.mjs";

const PEERS = ["openai@7.79.0", "ai@7.1.5", "@ai-sdk/openai-compatible@3.0.103"];
const PEER_FOLDER = join(import.meta.dirname, "../../.cache/bench-peers");

export default async function* library() {
  if (!existsSync(join(PEER_FOLDER, "node_modules/ai"))) {
    execFileSync("npm", [
      "install",
      "--prefix",
      PEER_FOLDER,
      "--ignore-scripts",
      "--loglevel=error",
      ...PEERS,
    ]);
  }
  const mock = await launch("mock.mjs");
  for (const [kind, subject] of [
    ["text", "50,000 deltas"],
    ["call", "a 200 kB tool argument"],
  ]) {
    const sample = (client) => async () =>
      (await launch("library-client.mjs", client, mock.message, kind, PEER_FOLDER)).message;
    const names = ["floor", "native", "xml", "openai", "vercel"];
    const { floor, openai, vercel, ...ours } = await sampleEach(
      Object.fromEntries(names.map((name) => [name, sample(name)])),
    );
    for (const [protocol, { cpu }] of Object.entries(ours)) {
      yield {
        measure: `Library CPU on ${subject}, ${protocol === "xml" ? "XML" : "function calling"}`,
        value: cpu / floor.cpu,
        show: ratio,
        floor: ms(floor.cpu),
        peer: `openai ${ratio(openai.cpu / floor.cpu)}, Vercel AI SDK ${ratio(vercel.cpu / floor.cpu)}`,
        bar: 2,
        goal: 1.3,
      };
    }
  }
  mock.close();
}
