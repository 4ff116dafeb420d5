// A model that never stops calling: under /native as a function call, and under /xml in its text. It reads no
// request, so that it takes little from the client's cores. /latest gives the body of the latest one.
import { randomBytes } from "node:crypto";
import { createServer } from "node:http";
import { apiAt } from "./mock-streams.mjs";

let turn = 0;
let latest = [];

function nextReply(inText) {
  const path = `src/module-${++turn}.ts`;
  const name = turn % 2 ? "read_file" : "find_uses";
  const text = `The last result points to ${path}, so I will look there next.`;
  const signature = randomBytes(300).toString("base64");
  return inText
    ? { signature, text: `${text}\n\n<${name}>\n<path>${path}</path>\n</${name}>` }
    : { signature, text, call: { id: `call_${turn}`, name, input: { path } } };
}

async function answer(request, response) {
  const { url } = request;
  if (url === "/latest") return void response.end(Buffer.concat(latest));
  if (!apiAt(url)) return void response.writeHead(404).end();
  latest = await request.toArray();
  response.writeHead(200, { "content-type": "text/event-stream" });
  response.end(
    apiAt(url)
      .events(nextReply(url.startsWith("/xml")))
      .join(""),
  );
}

const server = createServer((request, response) => void answer(request, response));
server.keepAliveTimeout = 0;
server.listen(0, "127.0.0.1", () => process.send(`http://127.0.0.1:${server.address().port}`));
process.on("disconnect", () => process.exit());
