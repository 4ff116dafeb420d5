import { launch, ms, ratio, sampleEach, SAMPLES } from "./measure.mjs";

const SUBJECTS = [
  {
    api: "chat-completions",
    kind: "text",
    rows: { native: "Library CPU on 50,000 deltas: Chat Completions", xml: "… in XML mode" },
    peers: { sdk: "openai", vercel: "Vercel AI SDK" },
  },
  { api: "responses", kind: "text", rows: { native: "… Responses" }, peers: { sdk: "openai" } },
  { api: "messages", kind: "text", rows: { native: "… Messages" }, peers: { sdk: "@anthropic-ai/sdk" } },
  {
    api: "chat-completions",
    kind: "call",
    rows: { native: "Library CPU on a 200 kB tool argument", xml: "… in XML mode" },
    peers: { sdk: "openai", vercel: "Vercel AI SDK" },
  },
];
const LIMITS = { text: { bar: 1.7, goal: 1.2 }, call: { bar: 2, goal: 1.3 } };

export default async function* library() {
  const mock = await launch("mock.mjs");
  for (const { api, kind, rows, peers } of SUBJECTS) {
    const sample = (client) => async () =>
      (await launch("library-client.mjs", client, mock.message, api, kind)).message;
    const clients = ["floor", ...Object.keys({ ...rows, ...peers })];
    // Much of a sample is compiling, whose time varies widely.
    const taken = await sampleEach(
      Object.fromEntries(clients.map((client) => [client, sample(client)])),
      3 * SAMPLES,
    );
    const overFloor = (client) => taken[client].cpu / taken.floor.cpu;
    const peer = Object.entries(peers).map(([client, name]) => `${name} ${ratio(overFloor(client))}`);
    const row = { show: ratio, floor: ms(taken.floor.cpu), peer: peer.join(", "), ...LIMITS[kind] };
    for (const [client, measure] of Object.entries(rows)) yield { ...row, measure, value: overFloor(client) };
  }
  mock.close();
}
