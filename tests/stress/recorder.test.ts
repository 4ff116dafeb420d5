import { readFileSync } from "node:fs";
import { type IncomingMessage, request as send, type ServerResponse } from "node:http";
import { buffer } from "node:stream/consumers";
import { setImmediate as nextTurn } from "node:timers/promises";
import { brotliCompressSync, deflateSync, gzipSync } from "node:zlib";
import { afterEach, expect, test } from "vitest";
import { importText } from "../../src/formats/import-text.ts";
import { cleanUp } from "../support/cleanup.ts";
import { startRecorder, startReplay } from "../support/commands.ts";
import { serveHttp } from "../support/loopback-http.ts";
import { STREAM_WRITERS } from "../support/scripted-streams.ts";
import { type Choices, seededChoices } from "../support/seeded-random.ts";
import { RUNS, SEED, TIMEOUT } from "./size.ts";

const AGENTS = 4;
const TURNS = 50;
const FILES = Math.ceil(RUNS / 3 / AGENTS / TURNS);
const ENCODERS = { identity: Buffer.from, gzip: gzipSync, deflate: deflateSync, br: brotliCompressSync };
const WORDS = [
  "Ohio ",
  "上海",
  "🌧️",
  "\n\n",
  '"',
  "\\",
  "\u2028",
  "\uFEFF",
  "\r\n",
  "\u001b[0m",
  "sk-",
  "data: ",
];
/** So much of a key gives it away. */
const KEY_START = 12;

afterEach(cleanUp);

/** One agent's conversation, with what becomes of each of its exchanges. */
function planAgent({ below, chance, pick, split }: Choices, name: string) {
  const key = `sk-${Array.from({ length: 40 }, () => pick("abcXYZ0189-_/+".split(""))).join("")}`;
  const credential = pick([{ authorization: `Bearer ${key}` }, { "x-api-key": key }, { cookie: `a=${key}` }]);
  const words = () => Array.from({ length: below(40) }, () => (chance(0.01) ? ` ${key} ` : pick(WORDS)));
  const history: object[] = [];
  return Array.from({ length: TURNS }, (_, turn) => {
    const question = `Question ${name}-${turn}:`;
    const path = pick(Object.keys(STREAM_WRITERS));
    const text = ["Well, ", ...words()];
    history.push({ role: "user", content: question + words().join("") });
    const body = {
      model: "scripted",
      stream: true,
      [path.endsWith("responses") ? "input" : "messages"]: history,
    };
    const [askedIn, answeredIn] = [chance(0.2) ? "gzip" : "identity", pick(Object.keys(ENCODERS))];
    const asked = ENCODERS[askedIn](JSON.stringify(body));
    history.push({ role: "assistant", content: text.join("") });

    const status = chance(0.9) ? 200 : pick([401, 429, 500]);
    const answer =
      status === 200
        ? STREAM_WRITERS[path]({ reasoning: words(), text }, turn).join("")
        : JSON.stringify({ error: { message: `Not with ${key}.` } });
    const whole = ENCODERS[answeredIn](answer);
    const brokenBy = pick([undefined, undefined, undefined, "upstream", "agent"]);
    const answered = brokenBy ? whole.subarray(0, below(whole.length)) : whole;
    const headers = { ...credential, "content-encoding": askedIn, "x-question": question };
    const pieces = { asked: split(asked, 5), answered: split(answered, 30) };
    return { key, question, path, headers, asked, status, answer, answeredIn, answered, brokenBy, pieces };
  });
}

type Plan = ReturnType<typeof planAgent>[number];

async function writeApart(stream: { write(bytes: Buffer): unknown }, pieces: Buffer[]) {
  for (const piece of pieces) {
    stream.write(piece);
    await nextTurn();
  }
}

async function answerAsPlanned({ status, answeredIn, pieces, brokenBy }: Plan, response: ServerResponse) {
  const type = status === 200 ? "text/event-stream" : "application/json";
  response.writeHead(status, { "content-type": type, "content-encoding": answeredIn }).flushHeaders();
  await writeApart(response, pieces.answered);
  if (brokenBy === "upstream") response.socket?.destroySoon();
  else if (!brokenBy) response.end();
}

/** The answer's bytes as they came, which `fetch` would decompress. It hangs up once it has `enough`. */
function ask(origin: string, { path, headers, pieces }: Plan, enough = Infinity) {
  return new Promise<{ status?: number; bytes: Buffer; isWhole: boolean }>((resolve, reject) => {
    const request = send(origin + path, { method: "POST", headers }, (response: IncomingMessage) => {
      let bytes = Buffer.alloc(0);
      const hangUpIfEnough = () => bytes.length >= enough && request.destroy();
      response.on("data", (chunk) => ((bytes = Buffer.concat([bytes, chunk])), hangUpIfEnough()));
      response.on("error", () => {});
      response.on("close", () => resolve({ status: response.statusCode, bytes, isWhole: response.complete }));
      hangUpIfEnough();
    }).on("error", reject);
    void writeApart(request, pieces.asked).then(() => request.end());
  });
}

/** The questions that a file gives, as far as it has been written. */
function questionsIn(file: Buffer): Set<string> {
  return new Set(JSON.stringify(importText(file).map(({ messages }) => messages)).match(/Question [\d-]+:/g));
}

test.each(Array.from({ length: FILES }, (_, number) => number))(
  `recording %i, of ${AGENTS} agents at once, changes no byte, always imports, replays and holds no key (seed ${SEED})`,
  { timeout: TIMEOUT },
  async (number) => {
    const random = seededChoices(SEED * 1e6 + number);
    const agents = Array.from({ length: AGENTS }, (_, name) => planAgent(random, String(name)));
    const plans = new Map(agents.flat().map((plan) => [plan.question, plan]));
    const arrived = new Map();
    const upstream = await serveHttp(async (request, response) => {
      const plan = plans.get(request.headers["x-question"] as string)!;
      arrived.set(plan, { headers: request.headers, bytes: await buffer(request) });
      await answerAsPlanned(plan, response);
    });
    const recorder = await startRecorder(upstream.origin);

    const moments: Buffer[] = [];
    await Promise.all(
      agents.map(async (turns) => {
        for (const plan of turns) {
          const { status, answered, brokenBy, question } = plan;
          const got = await ask(recorder.proxy, plan, brokenBy === "agent" ? answered.length : Infinity);
          expect({ ...got, bytes: got.bytes.equals(answered) }, question).toEqual({
            status,
            bytes: true,
            isWhole: !brokenBy,
          });
          expect(arrived.get(plan).headers, question).toMatchObject(plan.headers);
          expect(arrived.get(plan).bytes.equals(plan.asked), question).toBe(true);
          if (question.endsWith("0:")) moments.push(readFileSync(recorder.out));
        }
      }),
    );
    await recorder.recorded(plans.size);
    await recorder.stop();

    const file = readFileSync(recorder.out);
    expect(questionsIn(file)).toEqual(new Set(plans.keys()));
    const firstRequestEnd = file.indexOf("\n", file.indexOf("\n") + 1);
    const killed = Array.from({ length: 4 }, () => file.subarray(0, random.below(file.length)));
    for (const part of [random.pick(moments), moments.at(-1)!, ...killed]) {
      if (part.length < firstRequestEnd) continue;
      const written = part.subarray(0, part.lastIndexOf("\n")).toString();
      const imported = questionsIn(part);
      expect((written.match(/Question [\d-]+:/g) ?? []).filter((it) => !imported.has(it))).toEqual([]);
    }

    const replay = await startReplay(recorder.out);
    for (const plan of plans.values()) {
      const { key, question, answer, brokenBy } = plan;
      const { status, bytes, isWhole } = await ask(replay.url, plan);
      const [replayed, wanted] = [bytes.toString(), answer.replaceAll(key, "$API_KEY")];
      expect(status, question).toBe(plan.status);
      expect(replayed, question).not.toContain(key.slice(0, KEY_START));
      if (brokenBy === "upstream") expect(isWhole, question).toBe(false);
      if (!brokenBy) expect([replayed, isWhole], question).toEqual([wanted, true]);
      // The break may fall inside a character, or early in a key.
      const settled = replayed.replace(/\uFFFD$|sk?$|sk-[\w/+-]*$/, "");
      expect(wanted.slice(0, settled.length), question).toBe(settled);
    }
    for (const [{ key }] of agents) expect(file.includes(key.slice(0, KEY_START))).toBe(false);
  },
);
