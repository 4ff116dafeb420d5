import { expect, test } from "vitest";
import { addressSpaceOf } from "../../src/net/address-space.ts";
import { diagnose, type Diagnosis, type Environment } from "../../src/net/diagnose.ts";

const PAGE = "https://page.example";
const LOOPBACK = "http://localhost:11434/v1";

/** A browser whose probes get through when `passes` says so. Nothing is sent. */
function browser(passes: (init: RequestInit) => boolean, more: Partial<Environment> = {}): Environment {
  return {
    origin: PAGE,
    online: true,
    permission: () => Promise.resolve(undefined),
    fetch: (_, init = {}) =>
      passes(init) ? Promise.resolve(new Response()) : Promise.reject(new TypeError("Failed to fetch")),
    ...more,
  };
}

const nothing = () => false;
const permission = (state: "granted" | "denied" | "prompt") => ({ permission: () => Promise.resolve(state) });

test.each<[string, string, Environment, Diagnosis]>([
  ["a server that is down", LOOPBACK, browser(nothing, permission("granted")), { kind: "unreachable" }],
  [
    "a refused permission",
    LOOPBACK,
    browser(nothing, permission("denied")),
    { kind: "local-network", state: "denied" },
  ],
  [
    "an unanswered permission",
    LOOPBACK,
    browser(nothing, permission("prompt")),
    { kind: "local-network", state: "prompt" },
  ],
  [
    "a local page, which needs none",
    LOOPBACK,
    browser(nothing, { origin: "http://127.0.0.1:5173", ...permission("prompt") }),
    { kind: "unreachable" },
  ],
  ["plain http from https", "http://api.example/v1", browser(nothing), { kind: "mixed-content" }],
  ["no network", "https://api.example/v1", browser(nothing, { online: false }), { kind: "offline" }],
  [
    "no network, which loopback does not need",
    LOOPBACK,
    browser(nothing, { online: false }),
    { kind: "unreachable" },
  ],
  [
    "missing CORS headers",
    LOOPBACK,
    browser(({ mode }) => mode === "no-cors"),
    { kind: "cors", pageOrigin: PAGE },
  ],
  [
    "one header that is not allowed",
    LOOPBACK,
    browser(({ headers }) => !new Headers(headers).has("x-title")),
    { kind: "header-not-allowed", pageOrigin: PAGE, header: "x-title" },
  ],
  ["a fault that has passed", LOOPBACK, browser(() => true), { kind: "reachable" }],
])("tells %s", async (_, url, around, expected) => {
  expect(await diagnose({ url, headers: ["authorization", "x-title"] }, around)).toEqual(expected);
});

test("outside a browser it gives the system's reason", async () => {
  const error = new TypeError("fetch failed", {
    cause: Object.assign(new Error("connect"), { code: "ECONNREFUSED" }),
  });
  const node = browser(() => true, { origin: undefined });
  expect(await diagnose({ url: LOOPBACK, error }, node)).toEqual({
    kind: "unreachable",
    reason: "ECONNREFUSED",
  });
});

test.each([
  ["loopback", ["localhost", "app.localhost", "127.0.0.2", "[::1]"]],
  ["local", ["10.1.2.3", "172.16.0.1", "192.168.1.5", "100.64.0.1", "[fd00::1]", "desktop", "nas.local"]],
  ["public", ["api.example", "172.32.0.1", "localhost.example", "10.example", "[2001:db8::1]"]],
])("knows %s addresses", (space, hostnames) => {
  expect(hostnames.filter((hostname) => addressSpaceOf({ hostname }) !== space)).toEqual([]);
});

test("a server that answers browsers only with a certain header is probed with it", async () => {
  const fixedHeaders = { "allow-browser": "true" };
  const server = browser(({ mode, headers }) => mode === "no-cors" || headers["allow-browser"] === "true");
  const request = { url: "https://api.example/v1/models", headers: ["authorization", "allow-browser"] };
  expect(await diagnose(request, server)).toMatchObject({ kind: "cors" });
  expect(await diagnose({ ...request, fixedHeaders }, server)).toEqual({ kind: "reachable" });
});
