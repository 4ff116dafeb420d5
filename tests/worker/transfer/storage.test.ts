import { randomBytes } from "node:crypto";
import { openDB } from "idb";
import { afterEach, describe, expect, test, vi } from "vitest";
import { MAX_DEPTH } from "../../../src/agent/json.ts";
import { LargeJsonReader, jsonLine } from "../../../src/formats/large-json.ts";
import { DATABASE_NAME, MIGRATIONS } from "../../../src/storage/schema.ts";
import { joinPieces } from "../../../src/wire/pieces.ts";
import { assistant, call, logged, stream, user } from "../../formats/sample-captures.ts";
import { newBrowser, newTab } from "./browser.ts";

afterEach(() => {
  vi.restoreAllMocks();
  vi.useRealTimers();
});

const chat = (question: string) => logged([user(question)], stream("OK"));

test("an image is stored and exported once, and its request still rebuilds byte for byte", async () => {
  const data = randomBytes(30_000).toString("base64");
  const log = logged(
    [user([{ type: "image_url", image_url: { url: `data:image/png;base64,${data}` } }])],
    stream("OK"),
  );
  const id = await (await newBrowser()).addOne(log);
  const { conversations, save } = newTab();
  const records = await conversations.database.read((db) =>
    Promise.all([db.getAll("messages"), db.getAll("pieces")]),
  );
  const snapshot = await save({ format: "snapshot", id });
  for (const text of [JSON.stringify(records), snapshot]) expect(text.length).toBeLessThan(data.length * 1.2);

  await (await newBrowser()).add(snapshot);
  const { wire } = await (await newTab().conversations.get(id)).data();
  const body = joinPieces(wire.exchanges[0]!.bodyId, (wanted) =>
    wire.pieces.find((piece) => piece.id === wanted),
  );
  expect(body).toContain(data);
  expect(log).toContain(body);
});

test.each(["snapshot", "backup"] as const)("the deepest arguments survive a %s", async (format) => {
  const { addOne, save } = await newBrowser();
  const written = `${'{"a":'.repeat(MAX_DEPTH - 1)}1${"}".repeat(MAX_DEPTH - 1)}`;
  const id = await addOne(
    JSON.stringify([user("A"), assistant("", { tool_calls: [call("c", "t", written)] })]),
  );
  const file = await save({ format, id });
  expect(file).toContain(written);
  expect((await (await newBrowser()).add(file)).ids).toEqual([id]);
});

test("JSON with long strings is written as usual, and read back from pieces of any size", async () => {
  const long = '"\\\n上'.repeat(2000);
  const value = { long, list: ["\\", `${long}\\`, 1, ""], [long]: null };
  const text = await jsonLine(value).text();
  expect(text).toBe(`${JSON.stringify(value)}\n`);
  for (const size of [1, 2, 7, text.length]) {
    const reader = new LargeJsonReader();
    for (let at = 0; at < text.length; at += size) reader.push(text.slice(at, at + size));
    expect(reader.end()).toEqual(value);
  }
});

test("a failed write keeps its warning, whatever else is saved, and is tried again until it succeeds", async () => {
  const { profile, addOne, warning } = await newBrowser();
  await addOne(chat("A"));
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  const full = vi.spyOn(IDBObjectStore.prototype, "put").mockImplementationOnce(() => {
    throw new DOMException("Full.", "QuotaExceededError");
  });
  await profile.collection("suites").put("s", { name: "Mine" });
  full.mockRestore();
  await addOne(chat("B"));
  expect(warning()).toBe("storage-full");

  await vi.runOnlyPendingTimersAsync();
  await vi.waitFor(() => expect(warning()).toBeUndefined());
  expect(await newTab().profile.collection("suites").get("s")).toEqual({ name: "Mine" });
});

describe("a backup that may be incomplete says so, when it is made and when it is restored", () => {
  async function expectOmission(tab: ReturnType<typeof newTab>, sentence: string, conversations: number) {
    const result = await tab.api.exportFile({ format: "backup" }, "ask");
    expect(result).toMatchObject({
      value: { name: expect.stringContaining("incomplete") },
      omissions: [expect.stringContaining(sentence)],
    });
    const report = "value" in result && (await (await newBrowser()).api.importFile(result.value));
    expect(report).toMatchObject({
      ids: { length: conversations },
      restored: { problems: expect.arrayContaining([expect.stringContaining(sentence)]) },
    });
  }

  test("in an old tab after an upgrade, which still reads everything and writes nothing", async () => {
    const first = await newBrowser();
    for (const question of ["A", "B", "C"]) await first.add(chat(question));
    await first.profile.accept("http://127.0.0.1:1/v1");
    const old = newTab();
    await old.conversations.headers();
    const newer = await openDB(DATABASE_NAME, MIGRATIONS.length + 1);
    expect(old.warning()).toBe("storage-newer");
    expect(await old.profile.isAccepted("http://127.0.0.1:1/v1")).toBe(true);
    await old.add(chat("D"));
    expect([await newer.count("conversations"), old.warning()]).toEqual([3, "storage-newer"]);
    await expectOmission(old, "could not be read in full", 4);
  });

  test("when a conversation would not restore", async () => {
    const tab = await newBrowser();
    await tab.add(chat("A"));
    const broken = await tab.conversations.get(await tab.addOne(chat("B")));
    broken.update({ createdAt: Infinity, checkpoints: [{} as never] });
    await broken.queue.settled();
    await expectOmission(tab, "“B” cannot be restored", 1);
  });
});
