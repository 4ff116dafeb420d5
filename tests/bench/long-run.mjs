import { launch, ms, ratio, sampleEach, SAMPLES } from "./measure.mjs";

/** A run of 500 turns comes to about half of it, so the floor's history is still the same. */
const CONTEXT_LIMIT = 1_000_000;

const RUNS = [
  { measure: "Library CPU for turns 451 to 500: Chat Completions", api: "chat-completions", hasPeer: true },
  {
    measure: "… in XML mode, with a context limit",
    api: "chat-completions",
    protocol: "xml",
    limit: CONTEXT_LIMIT,
  },
  { measure: "… Responses, with encrypted reasoning", api: "responses" },
  { measure: "… Messages, with signed thinking and a context limit", api: "messages", limit: CONTEXT_LIMIT },
];

export default async function* longRun() {
  const mock = await launch("long-run-mock.mjs");
  for (const { measure, api, protocol = "native", limit = "", hasPeer } of RUNS) {
    const sample = (client) => async () =>
      (await launch("long-run-client.mjs", client, mock.message, api, protocol, limit)).message;
    const { ours, floor, vercel } = await sampleEach(
      { ours: sample("ours"), floor: sample("floor"), ...(hasPeer && { vercel: sample("vercel") }) },
      Math.min(SAMPLES, 3),
    );
    yield {
      measure,
      value: ours.cpu / floor.cpu,
      show: ratio,
      floor: ms(floor.cpu),
      peer: vercel && `Vercel AI SDK ${ratio(vercel.cpu / floor.cpu)}`,
      bar: 2.5,
      goal: 1.5,
    };
  }
  mock.close();
}
