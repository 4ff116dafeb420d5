// A model that reads nothing. It waits for the milliseconds in the path, and then streams 200 deltas in ten writes.
import { createServer } from "node:http";
import { finished } from "node:stream/promises";
import { setImmediate as nextTask, setTimeout as sleep } from "node:timers/promises";
import { answerOf } from "./answer.mjs";
import { APIS } from "./mock-streams.mjs";

const events = APIS["chat-completions"].events({ text: answerOf(200, "paragraph") });
const EVENTS_PER_WRITE = Math.ceil(events.length / 10);

async function answer(request, response) {
  const wait = Number(request.url.split("/")[1]);
  await finished(request.resume());
  if (wait > 0) await sleep(wait);
  response.writeHead(200, { "content-type": "text/event-stream" });
  for (let at = 0; at < events.length; at += EVENTS_PER_WRITE) {
    response.write(events.slice(at, at + EVENTS_PER_WRITE).join(""));
    await (wait > 0 ? sleep(1) : nextTask());
  }
  response.end();
}

const server = createServer((request, response) => void answer(request, response));
server.listen(0, "127.0.0.1", () => process.send(`http://127.0.0.1:${server.address().port}`));
process.on("disconnect", () => process.exit());
