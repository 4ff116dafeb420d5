// The endpoint of every benchmark, in a process of its own. The latest user message says what to
// stream, as in "deltas=5000 rate=1000 shape=code". Other paths go to the llama-server in argv.
import { createServer, request as forward } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { answerOf } from "./answer.mjs";
import { apiAt } from "./mock-streams.mjs";

function replyFor({ deltas, shape, call }, hasTools) {
  const text = answerOf(Number(deltas), shape);
  if (!call) return { text };
  if (!hasTools) return { text: `<save>\n<text>${text}</text>\n</save>` };
  return { text: "", call: { id: "call1", name: "save", input: { text } } };
}

async function stream(request, response) {
  const { input, messages = input, tools } = await json(request);
  const words = JSON.stringify(messages.findLast(({ role }) => role === "user").content);
  const order = Object.fromEntries(
    [...words.matchAll(/(deltas|rate|shape|call)=(\w+)/g)].map(([, key, value]) => [key, value]),
  );
  const events = apiAt(request.url).events(replyFor(order, tools !== undefined));
  response.writeHead(200, { "content-type": "text/event-stream" });
  if (!order.rate) return response.end(events.join(""));
  const start = performance.now();
  for (let sent = 0; sent < events.length; await sleep(1)) {
    const due = Math.ceil(((performance.now() - start) * order.rate) / 1000);
    response.write(events.slice(sent, due).join(""));
    sent = due;
  }
  response.end();
}

const server = createServer((request, response) => {
  const { method, url, headers } = request;
  response.setHeader("access-control-allow-origin", "*").setHeader("access-control-allow-headers", "*");
  if (method === "OPTIONS") return void response.end();
  if (apiAt(url)) return void stream(request, response);
  if (!process.argv[2]) return void response.writeHead(404).end();
  request.pipe(
    forward(process.argv[2] + url, { method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    ),
  );
});
server.listen(0, "127.0.0.1", () => process.send(`http://127.0.0.1:${server.address().port}`));
process.on("disconnect", () => process.exit());
