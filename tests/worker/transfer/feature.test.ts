import { describe, expect, test } from "vitest";
import { newId } from "../../../src/agent/id.ts";
import { credentialStore } from "../../../src/worker/endpoints/credentials.ts";
import evalsFeature from "../../../src/worker/evals/feature.ts";
import { serverStore } from "../../../src/worker/mcp/server-store.ts";
import type { ExportRequest } from "../../../src/worker/transfer/exports.ts";
import { assistant, caseText, logged, stream, user } from "../../formats/sample-captures.ts";
import { newBrowser, newTab } from "./browser.ts";

const KEY = `sk-${"a1B2".repeat(10)}`;
const PRESET = {
  name: "Terse",
  settings: { protocol: "xml", systemPrompt: "Be terse.", tools: {}, userTools: [] },
};

const everyFormat = (id: string): ExportRequest[] => [
  { format: "snapshot", id },
  { format: "markdown", id },
  { format: "openai", id, calls: { protocol: "xml" } },
  { format: "fine-tuning", calls: { protocol: "native" } },
  { format: "backup" },
];

test("a suite's download points out key-shaped text, and masks it on request", async () => {
  const browser = await newBrowser();
  const { api: evals } = browser.feature(evalsFeature);
  const cases = [{ id: "a", messages: [user(`Is ${KEY} valid?`)], expect: { calls: [] } }];
  const id = await evals.saveSuite(JSON.stringify({ name: "Keys", cases }));
  await expect(browser.save({ format: "suite", id })).rejects.toThrow("asked about 1 keys");
  const masked = await browser.save({ format: "suite", id }, "mask");
  expect(masked).not.toContain(KEY);
  expect((await evals.suite(await evals.saveSuite(masked))).cases).toHaveLength(1);
});

test("a snapshot opens whole in another browser, and as a copy where it came from", async () => {
  const first = await newBrowser();
  const id = await first.addOne(caseText("devtools.har"));
  const snapshot = await first.save({ format: "snapshot", id });
  expect(await first.addOne(snapshot)).not.toBe(id);
  expect(await first.conversations.headers()).toHaveLength(2);

  const second = await newBrowser();
  expect(await second.save({ format: "snapshot", id: await second.addOne(snapshot) })).toBe(snapshot);
});

test("a file that is refused changes nothing, and one that is too large is not read", async () => {
  const { add, api, conversations } = await newBrowser();
  await expect(
    add(`${logged([user("A")], stream("a"))}模型请求：{"messages": ${"[".repeat(300)}`),
  ).rejects.toMatchObject({ code: "too-deep" });
  const huge = Object.defineProperty(new Blob(["[]"]), "size", { value: 201e6 });
  await expect(api.importFile(huge)).rejects.toMatchObject({ code: "too-large" });
  expect(await conversations.headers()).toEqual([]);
});

test("no export holds a stored credential, even where a message repeats it", async () => {
  const { addOne, save, profile, conversations } = await newBrowser();
  const secrets = [
    "endpoint-secret",
    "0ddHeaderValue0123",
    "server-secret",
    "query-secret",
    "granted-secret",
    "0ddP4thSt3p0123456789",
    "variable-secret",
    "option-secret",
    "relayed-secret",
    "database-secret",
    "pasted-_secret",
  ];
  const [apiKey, odd, server, query, access_token] = secrets;
  await profile
    .collection("endpoint-credentials")
    .put("a", { apiKey, headers: { "x-odd": odd, "x-title": "Playground" } }, { remember: false });
  await profile.collection("endpoint-credentials").put("b", { apiKey: "ollama", headers: {} });
  await profile
    .collection("mcp-servers")
    .put("s", { url: `http://127.0.0.1/mcp?token=${query}`, headers: { Authorization: `Bearer ${server}` } });
  await profile.collection("mcp-servers").put("t", {
    url: "http://127.0.0.1/s/0ddP4thSt3p0123456789/mcp",
    startCommand: `bridge -- env GITHUB_TOKEN=variable-secret weather-server-v2.py --api-key option-secret --header 'Authorization: Bearer relayed-secret' postgres://me:database-secret@db/Playground`,
  });
  await profile.collection("endpoint-credentials").put("c", { apiKey: "Bearer pasted-_secret", headers: {} });
  await profile.collection("mcp-grants").put("s", { tokens: { access_token } });
  await profile.collection("presets").put("p", { ...PRESET, name: apiKey });
  const id = await addOne(
    logged([user(`${secrets.join(" ")} Playground weather-server-v2.py ollama`)], stream("OK")),
  );
  (await conversations.get(id)).update({ title: "pasted-_secret" });

  for (const request of everyFormat(id)) {
    const text = await save(request, "keep");
    expect(text).not.toMatch(/[-_]secret|0dd[HP]/);
    expect(text).toContain("Playground weather-server-v2.py ollama");
  }
});

test("a key that was not remembered stays out of exports after a reload, and is not stored", async () => {
  const { addOne, profile } = await newBrowser();
  const [apiKey, token] = ["plain-secret-with-no-known-shape", "server-secret"];
  await credentialStore(profile).set("http://127.0.0.1:1/v1", { apiKey, headers: {}, remember: false });
  const headers = { Authorization: `Bearer ${token}` };
  await serverStore(profile).save({
    id: "s",
    name: "s",
    url: "http://127.0.0.1:1",
    enabled: true,
    addedAt: 0,
    headers,
    remember: false,
  });
  // The title has only the start of the key, and the stream has it in fragments.
  const question = `${"Why does it fail? ".repeat(2)}${apiKey} ${token}`;
  const id = await addOne(logged([user(question)], stream("plain-secret-", "with-no-known-shape")));

  const reloaded = newTab();
  const stored = await reloaded.conversations.database.read((db) => db.getAll("profile"));
  expect(JSON.stringify(stored)).not.toContain("-secret");
  for (const request of everyFormat(id)) {
    const text = await reloaded.save(request);
    expect(text).not.toContain("-secret");
    expect(text).toContain(`Why does it fail? ${"•".repeat(apiKey.length)}`);
  }
});

test("key-shaped text is pointed out first, then masked or kept", async () => {
  const { addOne, save, api } = await newBrowser();
  const id = await addOne(logged([user(`Try ${KEY}`)], stream("OK")));
  for (const request of everyFormat(id)) {
    expect(await api.exportFile(request, "ask")).toEqual({
      keys: [{ kind: "API key", preview: "sk-a1B2a1B…" }],
    });
    expect(await save(request, "mask")).not.toContain("a1B2");
    expect(await save(request, "keep")).toContain(KEY);
  }
});

test("a share link holds the conversation without its draft, or says that it is too long", async () => {
  const { addOne, api, conversations } = await newBrowser();
  const noise = Array.from({ length: 80 }, () => newId(1000));
  const id = await addOne(logged([user("A")], `: ${noise.join(" ")}\n${stream("a")}`));
  (await conversations.get(id)).update({ draft: "Not for others" });
  const share = (withWire: boolean) => api.shareLink({ id, prefix: "#", withWire }, "ask");
  expect(await share(true)).toEqual({ value: { length: expect.any(Number), limit: 64_000 } });

  const link = await share(false);
  const { ids } = await api.importLink(("value" in link && link.value.url?.slice(1)) || "");
  const [original, copy] = [await conversations.get(id), await conversations.get(ids[0]!)];
  expect(copy.branch()).toEqual(original.branch());
  expect(copy.header.draft).toBeUndefined();
});

describe("a backup", () => {
  async function makeBackup() {
    const { add, profile, save } = await newBrowser();
    await add(caseText("proxy-xml.log"));
    await add(JSON.stringify([user("A"), assistant("a")]));
    await profile.collection("presets").put("Terse", PRESET);
    await profile.accept("http://127.0.0.1:1/v1");
    return save({ format: "backup" });
  }

  test("restores everything, and a second time adds nothing", async () => {
    const backup = await makeBackup();
    const { add, save } = await newBrowser();
    expect(await add(backup)).toMatchObject({ ids: { length: 2 }, restored: { items: 1, problems: [] } });
    expect((await save({ format: "backup" })).split("\n").sort()).toEqual(backup.split("\n").sort());
    expect(await add(backup)).toEqual({
      ids: [],
      restored: { alreadyHere: 2, otherVersions: 0, items: 0, problems: [] },
    });
  });

  test("that calls a conversation deleted still lists it, and only once", async () => {
    const backup = (await makeBackup()).replaceAll('"conversation":{', '"conversation":{"deletedAt":5,');
    expect(backup).toContain("deletedAt");
    const { add, conversations } = await newBrowser();
    await add(backup);
    await add(backup);
    expect(await conversations.headers()).toHaveLength(2);
  });

  test("that differs only in a title, a prompt or a file is added beside the older one", async () => {
    const { addOne, save, conversations } = await newBrowser();
    const conversation = await conversations.get(await addOne(caseText("proxy-xml.log")));
    const backups = [await save({ format: "backup" })];
    for (const edit of [
      () => conversation.update({ title: "Renamed" }),
      () => conversation.changeSettings({ systemPrompt: "Be terse." }),
      () => conversation.workspace.write("a.txt", "a"),
    ]) {
      edit();
      await conversation.queue.settled();
      backups.push(await save({ format: "backup" }));
    }
    const { add } = await newBrowser();
    for (const [at, backup] of backups.entries())
      expect(await add(backup)).toMatchObject({ ids: { length: 1 }, restored: { otherVersions: at && 1 } });
    for (const backup of backups)
      expect(await add(backup)).toMatchObject({ ids: [], restored: { alreadyHere: 1 } });
  });

  test("with a masked key is already here, where it was made", async () => {
    const { add, save } = await newBrowser();
    await add(logged([user(`Try ${KEY}`)], stream("OK")));
    expect(await add(await save({ format: "backup" }, "mask"))).toMatchObject({
      restored: { alreadyHere: 1 },
    });
  });

  test("with a damaged header and a bad byte loses only those lines", async () => {
    const [header = "", first = "", ...rest] = (await makeBackup()).split("\n");
    const bytes = [
      header.slice(0, -3),
      "\n",
      first.slice(0, 99),
      Uint8Array.of(0xff),
      first.slice(99),
      "\n",
      rest.join("\n"),
    ];
    expect(await (await newBrowser()).api.importFile(new Blob(bytes))).toMatchObject({
      ids: { length: 1 },
      restored: {
        items: 1,
        problems: [expect.stringContaining("Line 1"), expect.stringContaining("Line 2")],
      },
    });
  });

  test("overwrites no preset and grants nothing", async () => {
    const grant = JSON.stringify({ collection: "addresses", key: "http://127.0.0.1:1/v1", value: true });
    const backup = `${await makeBackup()}${grant}\n`;
    const { add, profile } = await newBrowser();
    await profile.collection("presets").put("Terse", "mine");
    expect((await add(backup)).restored?.problems).toHaveLength(1);
    expect(await profile.collection("presets").entries()).toEqual([
      ["Terse", "mine"],
      ["Terse (2)", PRESET],
    ]);
    expect(await profile.isAccepted("http://127.0.0.1:1/v1")).toBe(false);
  });

  test("that is damaged and cut gives what is whole, and says what is not", async () => {
    const [header, first = "", second] = (await makeBackup()).split("\n");
    const { api } = await newBrowser();
    const saved = Buffer.from(`\uFEFF${[header, first.slice(0, 99), second].join("\r\n")}`, "utf16le");
    expect(await api.importFile(new Blob([saved]))).toMatchObject({
      ids: { length: 1 },
      restored: {
        problems: [
          "Line 2 of the backup is damaged and was left out.",
          "The backup ends early. Entries missing: 1.",
        ],
      },
    });
  });

  test("from a newer version is refused by name", async () => {
    const backup = (await makeBackup()).replace('"version":1', '"version":3');
    await expect((await newBrowser()).add(backup)).rejects.toThrow(/version 3, from a newer Wireloupe/);
  });
});

test("the example has a failed call and a good one under each protocol, names its model, and is added once", async () => {
  const { api, conversations } = await newBrowser();
  const { ids } = await api.addExample();
  const { conversation, messages, wire } = await (await conversations.get(ids[0]!)).data();
  const calling = messages.filter(({ content }) => content.some(({ type }) => type === "tool-call"));
  expect(calling.map(({ turn }) => turn?.protocol)).toEqual(["xml", "native", "xml"]);
  expect(wire.exchanges).toHaveLength(6);
  expect(conversation.origin?.label).toContain("granite-4.0-350m");
  expect(conversation.settings.model).toBeUndefined();
  expect(await api.addExample()).toEqual({ ids });
});
