import type { ServerResponse } from "node:http";
import { afterAll, expect, test } from "vitest";
import { downloadAsResult, MAX_DOWNLOAD_BYTES } from "../../src/tools/fetch/download.ts";
import { startWebServer } from "../support/web-server.ts";

const { signal } = new AbortController();
const typed = (response: ServerResponse, type: string) => response.writeHead(200, { "content-type": type });

const ROUTES: Record<string, (response: ServerResponse) => unknown> = {
  "/text": (response) => typed(response, "text/plain").end("héllo"),
  "/gbk": (response) =>
    typed(response, "text/html").end(Buffer.from('<meta charset="gbk">\xc4\xe3\xba\xc3', "latin1")),
  "/image": (response) => typed(response, "image/png").end(Buffer.from([0x89, 0x50, 0, 1])),
  "/moved": (response) => response.writeHead(302, { location: "/text" }).end(),
  "/endless": (response) => typed(response, "text/plain").write("a".repeat(MAX_DOWNLOAD_BYTES + 1)),
  "/missing": (response) => response.writeHead(404).end("No such page"),
};
const server = await startWebServer(({ pathname }, response) => ROUTES[pathname]?.(response));
afterAll(server.close);

test.each([
  ["/text", { output: "héllo", isError: false }],
  ["/gbk", { output: '<meta charset="gbk">你好' }],
  ["/moved", { output: `[Redirected to ${server.origin}/text]\nhéllo` }],
  ["/missing", { output: "HTTP 404\nNo such page", isError: true }],
  [
    "/image",
    { output: "The response is image/png, not text.", attachments: [{ type: "image", data: "iVAAAQ==" }] },
  ],
])("reads %s", async (path, expected) => {
  expect(await downloadAsResult(server.origin + path, signal)).toMatchObject(expected);
});

test("stops reading at the size limit, and says so", async () => {
  const { output } = await downloadAsResult(`${server.origin}/endless`, signal);
  const [note, body] = String(output).split("\n");
  expect(note).toBe("[Only the first 1000000 bytes were downloaded.]");
  expect(body).toHaveLength(MAX_DOWNLOAD_BYTES);
});

test.each([
  ["notes/plan.md", "must be complete"],
  ["data:text/plain,hello", "must be complete"],
  [server.origin.replace("//", "//ann:secret@"), "sends no credentials"],
])("refuses the address %# without a request", async (address, message) => {
  const before = server.requests.length;
  await expect(downloadAsResult(address, signal)).rejects.toThrow(message);
  expect(server.requests).toHaveLength(before);
});
