// The recorder's floor: a proxy that only pipes, to the upstream in argv.
import { createServer, request as forward } from "node:http";

const server = createServer((request, response) => {
  const { method, url, headers } = request;
  request.pipe(
    forward(process.argv[2] + url, { method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    ),
  );
});
server.listen(0, "127.0.0.1", () => process.send(`http://127.0.0.1:${server.address().port}`));
process.on("disconnect", () => process.exit());
