import assert from "node:assert/strict";
import { once } from "node:events";
import { get, request } from "node:http";
import { answerOf } from "./answer.mjs";
import { launch, ratio, sampleEach, SAMPLES } from "./measure.mjs";
import { launchRecorder } from "./recorder.mjs";

/** Far less than any model takes over a prompt of this size. */
const MODEL_WAIT_MS = 10;
/** A run's requests grow from 60 kB to 1 MB. */
const TURNS_PER_RUN = 200;
const SYSTEM = answerOf(15_000);
const RESULT = answerOf(1100, "code");

/** An agent's requests, run after run. Each repeats the one before and adds a call with its result. */
function* requests() {
  for (let run = 0; ; run++) {
    const messages = [
      { role: "system", content: SYSTEM },
      { role: "user", content: `Task ${run}` },
    ];
    const entries = messages.map((message) => JSON.stringify(message));
    for (let turn = 0; turn < TURNS_PER_RUN; turn++) {
      yield Buffer.from(`{"model":"bench","stream":true,"messages":[${entries.join()}]}`);
      const id = `call_${run}_${turn}`;
      const call = {
        id,
        type: "function",
        function: { name: "read_file", arguments: `{"path":"${id}.ts"}` },
      };
      entries.push(
        JSON.stringify({ role: "assistant", content: null, tool_calls: [call] }),
        JSON.stringify({ role: "tool", tool_call_id: id, content: RESULT.replaceAll("total", id) }),
      );
    }
  }
}

async function exchange(proxy, wait, body) {
  const headers = { "content-type": "application/json", authorization: "Bearer sk-bench-0123456789abcdef" };
  const start = performance.now();
  const sent = request(`${proxy}/${wait}/v1/chat/completions`, { method: "POST", headers }).end(body);
  const [response] = await once(sent, "response");
  assert.equal(response.statusCode, 200);
  let first;
  await once(
    response.on("data", () => (first ??= performance.now() - start)),
    "end",
  );
  return { first, last: performance.now() - start };
}

/** The real command, with a page that follows its recording. */
async function startRecorder(upstream) {
  const execArgv = ["--expose-gc", "--import", import.meta.resolve("./record-memory.mjs")];
  const { child, proxy, page, close } = await launchRecorder(upstream, execArgv);
  const [feed] = await once(get(new URL("/recording", page)), "response");
  feed.resume();
  return {
    proxy,
    memory: async () => (child.send("memory"), (await once(child, "message"))[0]),
    async close() {
      feed.destroy();
      await close();
    },
  };
}

async function* latency(upstream) {
  const [recorder, pipe] = await Promise.all([startRecorder(upstream), launch("record-pipe.mjs", upstream)]);
  /** A whole run with no pause between its requests, so that work which is put off delays the next. */
  const run = (proxy) => {
    const bodies = requests();
    return async () => {
      const next = () => exchange(proxy, MODEL_WAIT_MS, bodies.next().value);
      await sampleEach({ next }, TURNS_PER_RUN / 2);
      return (await sampleEach({ next }, TURNS_PER_RUN / 2)).next;
    };
  };
  const { ours, floor } = await sampleEach(
    { ours: run(recorder.proxy), floor: run(pipe.message) },
    Math.min(SAMPLES, 3),
  );
  for (const [byte, measure] of [
    ["first", "`wireloupe record` over a proxy that only pipes: time to the first byte"],
    ["last", "… to the last byte"],
  ])
    yield {
      measure,
      value: ours[byte] / floor[byte],
      show: ratio,
      floor: `${floor[byte].toFixed(1)} ms`,
      bar: 1.3,
      goal: 1.1,
    };
  pipe.close();
  await recorder.close();
}

async function* memory(upstream) {
  const recorder = await startRecorder(upstream);
  const bodies = requests();
  async function after(exchanges) {
    for (let done = 0; done < exchanges; done++) await exchange(recorder.proxy, 0, bodies.next().value);
    return recorder.memory();
  }
  const [early, late] = [await after(200), await after(1800)];
  for (const [kind, measure] of [
    ["rss", "… its resident memory after 2,000 exchanges, over 200"],
    ["held", "… its heap and buffers"],
  ])
    yield {
      measure,
      value: late[kind] / early[kind],
      show: ratio,
      floor: `${Math.round(early[kind] / 1e6)} MB`,
      bar: 1.5,
      goal: 1.1,
    };
  await recorder.close();
}

export default async function* record() {
  const upstream = await launch("record-upstream.mjs");
  yield* latency(upstream.message);
  yield* memory(upstream.message);
  upstream.close();
}
