import { execFileSync } from "node:child_process";
import { expect, test, vi } from "vitest";
import { reportOf } from "../../../src/evals/report.ts";
import { SUITE_FORMAT, type Suite } from "../../../src/evals/suite.ts";
import { commandLineOf, splitWords } from "../../../src/mcp/bridge.ts";
import type { StoredRun } from "../../../src/worker/evals/run-store.ts";
import { winnerOf } from "../../../src/worker/evals/winner.ts";
import { settle } from "../../../src/worker/mcp/server-drafts.ts";
import { serverStore } from "../../../src/worker/mcp/server-store.ts";
import { newBrowser } from "../transfer/browser.ts";

vi.mock("../../../src/worker/mcp/sign-in-callback.ts", () => ({
  CALLBACK_URL: "http://127.0.0.1/sign-in.html",
  listenForSignIns() {},
}));

/** What a shell passes to the CI command of a suite that follows this server. */
async function argumentsFor(
  place: { commandLine: string } | { url: string; headers: Record<string, string> },
) {
  const browser = await newBrowser();
  const server = { ...settle({ name: "shop", ...place }, []), id: "s", enabled: false, addedAt: 0 };
  await serverStore(browser.profile).save(server);
  const suite: Suite = {
    format: SUITE_FORMAT,
    version: 2,
    name: "Ann's $hop",
    server: { name: "shop" },
    cases: [],
  };
  const variant = { protocol: "native" } as const;
  const run: StoredRun = {
    id: "r",
    suiteId: "u",
    suiteName: suite.name,
    caseIds: [],
    createdAt: 0,
    repeats: 1,
    variants: [{ label: "A", variant }],
  };
  const report = reportOf({ suite: suite.name, cases: [] }, [{ label: "A", model: "m", ...variant }], []);
  const { command } = await winnerOf(browser, run, suite, report);
  return shellWords(`wireloupe() { printf '%s\\0' "$@"; }; ${command}`);
}

const shellWords = (script: string) => execFileSync("sh", ["-c", script], { encoding: "utf8" }).split("\0");
const after = (flag: string, words: string[]) => words[words.indexOf(flag) + 1]!;

test.each([
  String.raw`printf '%s\0' 'a b' "it's" 3.10`,
  String.raw`cd / && printf '%s\0' "it's $PWD" a\ b`,
  String.raw`printf '%s\0' /de*`,
])("the CI command starts what the bridge starts: %s", async (commandLine) => {
  const [program, ...args] = splitWords(after("--stdio", await argumentsFor({ commandLine })));
  expect(execFileSync(program!, args, { encoding: "utf8" }).split("\0")).toEqual(shellWords(commandLine));
});

test.each([
  ["TOKEN=hunter-two node shop.js", "TOKEN=SECRET node shop.js"],
  ["node shop.js --api-key hunter-two", "node shop.js --api-key SECRET"],
  ["export TOKEN=hunter-two; node shop.js", "sh -c 'export TOKEN=SECRET; node shop.js'"],
  [
    commandLineOf({ command: "node", args: ["shop.js"], cwd: "/srv", env: { TOKEN: "it's-hunter-two" } }),
    String.raw`sh -c 'cd /srv && env '\''TOKEN=SECRET'\'' node shop.js'`,
  ],
])("the CI command holds no credential of %s", async (commandLine, masked) => {
  expect(after("--stdio", await argumentsFor({ commandLine }))).toBe(masked);
});

test("the CI command holds no credential of an address or a header", async () => {
  const url = "http://127.0.0.1:1/a1b2c3d4e5f6g7h8i9/mcp?key=hunter-two";
  const words = await argumentsFor({ url, headers: { Authorization: "Bearer abc" } });
  expect(after("--mcp", words)).toBe("http://127.0.0.1:1/SECRET/mcp?key=SECRET");
  expect(after("--mcp-header", words)).toBe("Authorization: SECRET");
});
