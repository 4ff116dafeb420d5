import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { quantize } from "../support/local/write-gguf.ts";
import { ensureRealModel, startRealModel } from "./real-model.ts";

async function listen(listener?: RequestListener): Promise<number> {
  const server = createServer(listener).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  return (server.address() as AddressInfo).port;
}

test.each<[string, RequestListener, RegExp]>([
  ["refuses", (_, response) => response.writeHead(403).end(), /config\.json: the answer was HTTP 403/],
  ["hangs up", (request) => request.socket.destroy(), /Could not fetch .*\n.*HF_ENDPOINT/],
  [
    "breaks off",
    (request, response) => response.write("{", () => request.socket.destroy()),
    /Could not fetch/,
  ],
  ["sends another file", (_, response) => response.end("{}"), /config\.json is not the expected file/],
])("a hub that %s is reported, and leaves nothing in the cache", async (_, hub, message) => {
  const cache = mkdtempSync(join(tmpdir(), "wireloupe-cache-"));
  vi.stubEnv("HF_ENDPOINT", `http://127.0.0.1:${await listen(hub)}/`);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(cache, { recursive: true });
  });
  await expect(ensureRealModel(join(cache, "model.gguf"))).rejects.toThrow(message);
  expect(readdirSync(cache)).toEqual([]);
});

test("a taken port is reported", async () => {
  const port = await listen();
  await expect(startRealModel(port)).rejects.toThrow(`Port ${port} is taken.`);
});

test.each([
  [1, 0x3c00],
  [0.75, 0x3a00],
  [1.9999, 0x4000],
  [2 ** -24, 0x0001],
])("a Q8_0 block with the scale %f starts with its half-precision bits", (scale, bits) => {
  const weights = new Float32Array(32);
  weights.set([-127, 63.6, 0.4].map((steps) => steps * scale));
  const { q8 } = quantize(weights);
  expect([q8.length, q8.readUInt16LE()]).toEqual([34, bits]);
  expect([2, 3, 4].map((at) => q8.readInt8(at))).toEqual([-127, 64, 0]);
});

test("a Q8_0 block of zeros is all zeros", () => {
  expect(quantize(new Float32Array(32)).q8).toEqual(Buffer.alloc(34));
});
