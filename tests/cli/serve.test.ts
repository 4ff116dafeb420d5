import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import manifest from "../../package.json";

const root = join(import.meta.dirname, "../..");
const command = join(root, manifest.bin.wireloupe);
const run = (...args) => spawnSync(process.execPath, [command, ...args], { encoding: "utf8" });

let server;
let site;
beforeAll(async () => {
  server = spawn(process.execPath, [command, "--port", "0"]);
  site = new URL(/http\S+/.exec(String(await once(server.stdout, "data")))[0]);
});
afterAll(() => server.kill());

test("the command serves the page on loopback, cross-origin isolated", async () => {
  expect(site.hostname).toBe("127.0.0.1");
  const page = await fetch(new URL("?model=x", site));
  expect(page.headers.get("cross-origin-embedder-policy")).toBe("credentialless");
  expect(page.headers.get("content-security-policy")).toContain("script-src 'self' 'wasm-unsafe-eval';");
  const script = await fetch(new URL(/src="([^"]+\.js)"/.exec(await page.text())[1], site));
  expect(script.headers.get("content-type")).toContain("text/javascript");
});

test.each(["/../lib/index.js", "/%2e%2e/lib/index.js", "/assets", "/%"])("%s is not found", async (path) => {
  const [response] = await once(get({ host: site.hostname, port: site.port, path }), "response");
  expect(response.resume().statusCode).toBe(404);
});

test("a port that is taken or malformed gets its cause", () => {
  expect(run("--port", site.port)).toMatchObject({ status: 1, stderr: expect.stringContaining("is in use") });
  expect(run("--port", "http")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("takes a number"),
  });
  expect(run("--version").stdout.trim()).toBe(manifest.version);
});

test("the built library imports exactly the packages that it declares", () => {
  const folder = join(root, "dist/lib");
  const imported = readdirSync(folder, { recursive: true })
    .filter((path) => path.endsWith(".js"))
    .flatMap((path) => [
      ...readFileSync(join(folder, path), "utf8").matchAll(
        /(?:^(?:import|export) .*from |\bimport\()"((?:@[\w-]+\/)?[\w-]+)[/"]/gm,
      ),
    ])
    .map(([, name]) => name);
  // Zod is there for the tools that users write.
  expect([...new Set([...imported, "zod"])].sort()).toEqual(Object.keys(manifest.dependencies).sort());
});
