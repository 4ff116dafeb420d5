import { execFile } from "node:child_process";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { partsOf } from "../../../src/agent/message.ts";
import { defaultSettings, type Settings } from "../../../src/agent/settings.ts";
import { shareableAddress } from "../../../src/formats/used-servers.ts";
import { credentialStore } from "../../../src/worker/endpoints/credentials.ts";
import mcpFeature from "../../../src/worker/mcp/feature.ts";
import runsFeature from "../../../src/worker/runs/feature.ts";
import handoverFeature from "../../../src/worker/transfer/servers/feature.ts";
import { cleanUp } from "../../support/cleanup.ts";
import { temporaryFolder } from "../../support/commands.ts";
import { startModern } from "../../support/modern-server.ts";
import { startEndpoint } from "../../support/scripted-endpoint.ts";
import { newBrowser } from "./browser.ts";

vi.mock("../../../src/worker/mcp/sign-in-callback.ts", () => ({
  CALLBACK_URL: "http://127.0.0.1/sign-in.html",
  listenForSignIns() {},
}));

afterEach(cleanUp);

const TOKEN = "shelf-token-0123456789";
const TRICKY = "\"'`${process.exit(3)}` */ \\\n\u2028process.exit(4)\u2029// </script> 😀";
const FIND = { toolCalls: [{ name: "books_find", input: { title: "Emma" } }] };

async function openBrowser() {
  const browser = await newBrowser();
  const mcp = browser.feature(mcpFeature);
  const { api: runs } = browser.feature(runsFeature);
  onTestFinished(async () => {
    for (const { id } of await mcp.api.check()) await mcp.api.remove(id);
  });
  return {
    ...browser,
    mcp: mcp.api,
    handover: browser.feature(handoverFeature).api,
    offered: async (id: string) => (await runs.enabledTools(id)).filter(({ server }) => server),
    async ask(id: string, text: string) {
      const conversation = await browser.conversations.get(id);
      for (const { grantKey } of (await mcp.listTools(conversation.toolScope())).tools)
        await browser.profile.approvals.put(grantKey, "allow");
      await runs.send(id, [{ type: "text", text }]);
      await conversation.whenIdle();
      return conversation.branch();
    },
  };
}

/** A conversation that has called a tool of the server `library`, with `count` switched off. */
async function author(change: Partial<Settings> = {}) {
  const [server, endpoint] = await Promise.all([startModern(), startEndpoint(() => "Done.")]);
  onTestFinished(() => endpoint.close());
  const browser = await openBrowser();
  await browser.profile.accept(endpoint.url);
  await browser.mcp.add({ name: "library", url: server.url, headers: { "X-Token": TOKEN } });
  const { id } = browser.conversations.create({
    ...defaultSettings(),
    model: { kind: "endpoint", baseUrl: endpoint.url, modelId: "scripted" },
    tools: {
      "library/count": { enabled: false },
      "library/branch": {
        name: "find_branch",
        description: TRICKY,
        parameters: { region: { enum: ["north"] } },
      },
    },
    ...change,
  });
  return { browser, server, endpoint, id };
}

async function handedOver() {
  const { browser, server, endpoint, id } = await author();
  endpoint.enqueue(FIND);
  await browser.ask(id, "Where is Emma?");
  const snapshot = await browser.save({ format: "snapshot", id });
  return { snapshot, server, endpoint, tools: await browser.offered(id), colleague: await openBrowser() };
}

test.each([
  ["http://127.0.0.1:3001/mcp?toolsets=repos#x", "http://127.0.0.1:3001/mcp?toolsets=repos"],
  ["https://a.test/s/abcdefghijklmnop/mcp", `https://a.test/s/${"•".repeat(16)}/mcp`],
  ["https://a.test/?key=abc&c=abcdefghijklmnop", `https://a.test/?key=•••&c=${"•".repeat(16)}`],
])("%s is shared as %s", (address, shared) => expect(shareableAddress(address)).toBe(shared));

test("a snapshot names its server, which a colleague connects at an address of their own", async () => {
  const { snapshot, server, tools, colleague } = await handedOver();
  expect(snapshot).not.toContain(TOKEN);
  const id = await colleague.addOne(snapshot);
  const missing = { name: "library", url: server.url, toolCount: tools.length, state: "absent" };
  expect(await colleague.handover.missing(id)).toMatchObject([missing]);

  const own = await startModern();
  await expect(colleague.handover.connect(id, "library", "127.0.0.1")).rejects.toThrow("not an http");
  await colleague.handover.connect(id, "library", own.url);
  expect(await colleague.offered(id)).toEqual(tools);
  expect(await colleague.handover.missing(id)).toEqual([]);

  await colleague.mcp.remove((await colleague.mcp.check())[0]!.id);
  expect(await colleague.handover.missing(id)).toMatchObject([missing]);
  await colleague.handover.goWithout(id, "library");
  expect(await colleague.handover.missing(id)).toEqual([]);
});

test("a server that is here under another name is matched, with the switches, also for an old snapshot", async () => {
  const { snapshot, server, tools, colleague } = await handedOver();
  const old = JSON.parse(snapshot) as { conversation: { servers?: unknown } };
  delete old.conversation.servers;
  await colleague.mcp.add({ name: "books", url: server.url });
  const id = await colleague.addOne(JSON.stringify(old));
  await colleague.offered(id);
  const [missing] = await colleague.handover.missing(id);
  expect(missing).toMatchObject({ name: "library", lookAlike: { name: "books" } });

  await expect(colleague.handover.connect(id, "library", server.url)).rejects.toThrow("your server books");
  await colleague.handover.useLookAlike(id, "library", missing?.lookAlike?.id ?? "");
  const renamed = tools.map((tool) => ({ ...tool, serverKey: "books" }));
  expect(await colleague.offered(id)).toEqual(renamed);
  expect(await colleague.offered(await colleague.addOne(snapshot))).toEqual(renamed);
});

test("a backup restores once, and says so when the server here has fewer tools", async () => {
  const { browser, server, id } = await author();
  server.addTool("renew");
  await browser.mcp.restart((await browser.mcp.check())[0]!.id);
  await browser.ask(id, "Hello");
  const backup = await browser.save({ format: "backup" });
  expect((await browser.add(backup)).restored?.alreadyHere).toBe(1);

  const colleague = await openBrowser();
  await colleague.add(backup);
  expect(await colleague.handover.missing(id)).toMatchObject([{ url: server.url, state: "absent" }]);
  await colleague.handover.connect(id, "library", (await startModern()).url);
  expect(await colleague.handover.missing(id)).toMatchObject([{ toolCount: 1, state: "different" }]);
  await colleague.handover.useRecorded(id, "library");
  expect((await colleague.conversations.get(id)).header.settings.userTools).toMatchObject([
    { name: "renew" },
  ]);
});

test("recorded results stand in with the same definitions, say that they are canned, and give way again", async () => {
  const { snapshot, server, endpoint, colleague } = await handedOver();
  const id = await colleague.addOne(snapshot);
  await colleague.profile.accept(endpoint.url);
  await colleague.handover.useRecorded(id, "library");
  endpoint.enqueue(FIND);
  const results = (await colleague.ask(id, "And again?")).flatMap((message) =>
    partsOf(message, "tool-result"),
  );
  expect(results.at(-1)).toMatchObject({ output: "Emma is on shelf 7.", source: "canned" });
  expect(server.events).toEqual(["found Emma"]);
  expect(endpoint.requests[0]?.body.tools).toEqual(
    expect.arrayContaining(endpoint.requests.at(-1)?.body.tools ?? [0]),
  );
  expect(await colleague.handover.missing(id)).toMatchObject([{ isRecorded: true }]);

  await colleague.handover.connect(id, "library", server.url);
  expect((await colleague.conversations.get(id)).header.settings.userTools).toEqual([]);
});

test.each<[string, Partial<Settings>, string?]>([
  ["function calling", { sampling: { temperature: 0.25, extraBody: { "a b": [1] } } }],
  ["a dialect, through Messages", { protocol: "xml", dialect: "hermes" }, "messages"],
  [
    "structured output, through Responses",
    { outputSchema: { type: "array" }, maxIterations: 1 },
    "responses",
  ],
])("the exported script sends the page's request: %s", async (_, change, api) => {
  const inputSchema = JSON.parse('{"type": "object", "properties": {"__proto__": {"type": "string"}}}');
  const { browser, server, endpoint, id } = await author({
    systemPrompt: TRICKY,
    userTools: [
      { name: "fixed", description: TRICKY, inputSchema, body: { kind: "canned", result: TRICKY } },
      { name: "coded", description: "", inputSchema, body: { kind: "script", source: TRICKY } },
    ],
    ...change,
  });
  const conversation = await browser.conversations.get(id);
  conversation.changeSettings({
    model: { kind: "endpoint", baseUrl: endpoint.url, modelId: "scripted", api },
  });
  await credentialStore(browser.profile).set(endpoint.url, {
    apiKey: "page-key-42",
    headers: {},
    remember: true,
  });
  await browser.ask(id, TRICKY);
  const exported = await browser.api.exportCode(id, "keep");
  const { name, text } = "value" in exported ? exported.value : expect.fail("It asked about keys.");
  expect(text).not.toMatch(new RegExp(`${TOKEN}|page-key-42`));

  const folder = temporaryFolder();
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(join(import.meta.dirname, "../../.."), join(folder, "node_modules/wireloupe"), "junction");
  writeFileSync(join(folder, name), text);
  const isPlain = api === undefined;
  if (isPlain) endpoint.enqueue(FIND);
  const env = { API_KEY: "page-key-42", LIBRARY_X_TOKEN: TOKEN };
  const ran = await promisify(execFile)(process.execPath, [name], { cwd: folder, env }).catch(
    (failed) => failed,
  );

  const [fromPage, fromScript] = endpoint.requests;
  const withoutClock = (body = "") => body.replace(/\d{4}-\d\d-\d\dT[\d:+-]+/g, "");
  expect(withoutClock(fromScript?.text)).toBe(withoutClock(fromPage?.text));
  expect(fromScript?.headers.authorization).toBe(fromPage?.headers.authorization);
  expect(ran.stdout).toBe(change.outputSchema ? "" : "Done.\n");
  expect(server.events).toEqual(isPlain ? ["found Emma"] : []);
});
