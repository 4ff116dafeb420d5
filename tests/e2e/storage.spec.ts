import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { chat, expect, handles, openSetupLink, serveSite, SITE, test } from "../support/browser.ts";
import { startEndpoint } from "../support/scripted-endpoint.ts";
import { dumpDatabase, loadDatabase, readStore } from "../support/stored.ts";

const FIXTURES = join(import.meta.dirname, "../storage/fixtures");

let endpoint;
test.beforeEach(
  async () =>
    (endpoint = await startEndpoint((_, index) => `Answer ${index + 1}. ${"Some words. ".repeat(40)}`)),
);
test.afterEach(() => endpoint.close());

async function exportText(page) {
  await handles(page).export.click();
  const [download] = await Promise.all([page.waitForEvent("download"), handles(page).snapshot.click()]);
  return readFileSync(await download.path(), "utf8");
}

async function storageCommand(page, method, parameters) {
  const session = await page.context().newCDPSession(page);
  await session.send(`Storage.${method}`, { origin: new URL(page.url()).origin, ...parameters });
  return session;
}

const saved = (page, count) =>
  expect.poll(async () => (await readStore(page, "messages")).length).toBe(count);

test("full storage warns, the chat and Export go on, and all is saved once there is room", async ({
  page,
}) => {
  await page.goto("./icon.svg");
  const session = await storageCommand(page, "overrideQuotaForOrigin", { quotaSize: 1 });
  await openSetupLink(page, { endpoint: endpoint.url });
  await chat(page, "First", "Answer 1.");
  await expect(page.getByRole("alert")).toContainText(/not being saved/);
  const { messages, wire } = JSON.parse(await exportText(page));
  expect([messages.length, wire.exchanges.length]).toEqual([2, 1]);

  await session.send("Storage.overrideQuotaForOrigin", { origin: new URL(page.url()).origin });
  await chat(page, "Second", "Answer 2.");
  await expect(page.getByRole("alert")).toBeHidden();
  await saved(page, 4);
});

test("blocked storage warns, and the chat and Export go on", async ({ page }, { outputDir }) => {
  // The worker is made to throw as it does where the user has blocked site data.
  const root = join(outputDir, "site");
  cpSync(SITE, root, { recursive: true });
  const script = join(
    root,
    "assets",
    readdirSync(join(root, "assets")).find((name) => name.startsWith("main.worker")),
  );
  const block = `IDBFactory.prototype.open = () => { throw new DOMException("Denied.", "SecurityError"); };`;
  writeFileSync(script, block + readFileSync(script, "utf8"));
  const site = await serveSite({ root });
  await openSetupLink(page, { endpoint: endpoint.url }, site.url);
  await chat(page, "First", "Answer 1.");
  await expect(page.getByRole("alert")).toContainText("refuses this site's storage");
  expect(JSON.parse(await exportText(page)).messages).toHaveLength(2);
  site.close();
});

test("evicted storage warns, and the open conversation is saved again whole", async ({ page }) => {
  await openSetupLink(page, { endpoint: endpoint.url });
  await chat(page, "First", "Answer 1.");
  await saved(page, 2);
  await storageCommand(page, "clearDataForOrigin", { storageTypes: "indexeddb" });
  await expect(page.getByRole("alert")).toContainText("cleared this site's storage");
  await chat(page, "Second", "Answer 2.");
  await saved(page, 4);
  await page.reload();
  await expect(handles(page).log).toContainText(/Answer 1\..*Answer 2\./s);
});

test("a damaged record hides nothing else", async ({ page }) => {
  await openSetupLink(page, { endpoint: endpoint.url });
  await chat(page, "First", "Answer 1.");
  await chat(page, "Second", "Answer 2.");
  await saved(page, 4);
  const dump = await dumpDatabase(page);
  dump.stores.messages.records[1][1] = "garbage";
  dump.stores.conversations.records.push([
    "x",
    { conversation: { id: "x", title: 7, settings: null }, rank: 1 },
  ]);
  await loadDatabase(page, dump);

  await page.goto("./");
  await expect(handles(page).log).toContainText(/First.*Second.*Answer 2\./s);
  await expect(page.getByText(/could not be read/)).toBeVisible();
  await chat(page, "Third", "Answer 3.");
});

test("a database from a newer release is refused by name, and left alone", async ({ page }) => {
  const dump = { version: 999, stores: { future: { keyPath: null, indexes: [], records: [["a", "b"]] } } };
  await loadDatabase(page, dump);
  await page.goto("./");
  await expect(page.getByRole("alert")).toContainText("A newer version of Wireloupe");
  expect(await dumpDatabase(page)).toEqual(dump);
});

for (const name of readdirSync(FIXTURES)) {
  test(`the database in ${name} opens whole`, async ({ page }) => {
    const dump = JSON.parse(readFileSync(join(FIXTURES, name), "utf8"));
    const values = (store) => dump.stores[store].records.map(([, value]) => value);
    const [{ conversation }] = values("conversations");
    await loadDatabase(page, dump);
    await page.goto(`./?conversation=${conversation.id}`);
    await expect(handles(page).log).toContainText("get_current_time");

    const text = await exportText(page);
    const snapshot = JSON.parse(text);
    expect([...snapshot.messages, ...snapshot.otherMessages]).toEqual(
      expect.arrayContaining(values("messages")),
    );
    expect(snapshot.setups).toEqual(expect.arrayContaining(values("setups")));
    expect(snapshot.wire.exchanges).toEqual(expect.arrayContaining(values("exchanges")));
    expect(snapshot.wire.pieces).toEqual(expect.arrayContaining(values("pieces")));
    expect(text).toContain(conversation.title);
  });
}

test("ten times the turns take about ten times the bytes", async ({ page }) => {
  test.slow();
  await openSetupLink(page, { endpoint: endpoint.url });
  const sizes = [];
  for (let turn = 1; turn <= 50; turn++) {
    await chat(page, `Question ${turn}`, `Answer ${turn}.`);
    if (turn !== 5 && turn !== 50) continue;
    await saved(page, turn * 2);
    sizes.push([JSON.stringify(await dumpDatabase(page)).length, (await exportText(page)).length]);
  }
  const [few, many] = sizes;
  expect(many[0] / few[0]).toBeLessThan(11);
  expect(many[1] / few[1]).toBeLessThan(11);
});
