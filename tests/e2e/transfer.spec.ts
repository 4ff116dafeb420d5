import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { assistant, caseText, logged, stream, user } from "../formats/sample-captures.ts";
import { chat, expect, handles } from "../support/browser.ts";
import { button, chooseFromMenu, expectAccessible, test } from "../support/chat-page.ts";
import { readStore } from "../support/stored.ts";

const ANSWER = "Ohio has a flood watch until 6 pm.";

function importText(page: Page, name: string, content: string | Buffer) {
  return handles(page).import.setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(content) });
}

async function downloadOf(page: Page, start: () => Promise<void>): Promise<string> {
  const [download] = await Promise.all([page.waitForEvent("download"), start()]);
  return readFileSync(await download.path(), "utf8");
}

const exported = (page: Page, item: string) =>
  downloadOf(page, () => chooseFromMenu(page, handles(page).export, item));

/** No test can reach the system's clipboard or drag from its desktop, so the events are made here. */
function deliver(page: Page, type: "drop" | "paste", text: string, target = "body") {
  return page.locator(target).evaluate(
    (element, [kind, content]) => {
      const data = new DataTransfer();
      if (kind === "drop") data.items.add(new File([content], "llm.log"));
      else data.setData("text/plain", content);
      const init = { dataTransfer: data, clipboardData: data, bubbles: true, cancelable: true };
      element.dispatchEvent(kind === "drop" ? new DragEvent(kind, init) : new ClipboardEvent(kind, init));
    },
    [type, text] as const,
  );
}

test("another agent's XML log opens, sends nothing, and continues by function call with its canned tool", async ({
  page,
  model,
}) => {
  await importText(page, "llm.log", Buffer.from(`\uFEFF${caseText("proxy-xml.log")}`, "utf16le"));
  await expect(handles(page).log).toContainText(ANSWER);
  await expect(handles(page).xml).toBeChecked();
  expect(model.requests).toEqual([]);

  model.enqueue({ toolCalls: [{ name: "get_alerts", input: { state: "TX" } }] }, "The same in Texas.");
  await handles(page).native.check();
  await chat(page, "And Texas?", "The same in Texas.");
  const results = model.requests[1]?.body.messages.filter(({ role }) => role === "tool");
  expect(results?.map(({ content }) => content)).toEqual([
    "Flood watch until 6 pm.",
    "Flood watch until 6 pm.",
  ]);
});

test("a damaged file gets an alert, and a capture can be dropped or pasted", async ({ page }) => {
  await page.goto("./");
  await importText(page, "cut.json", '{"format": "wireloupe", "version": 1, "messages": [{"id"');
  await expect(page.getByRole("alert")).toContainText(/cut\.json.*cut off/);

  await deliver(page, "drop", logged([user("Dropped")], stream("First")) + logged([user("Other")], ""));
  await expect(handles(page).log).toContainText("First");
  await expect(page.getByText("Added 2 conversations")).toBeVisible();
  await expect(page.getByRole("alert")).toBeHidden();

  await deliver(page, "paste", caseText("openai-messages.json"));
  await expect(handles(page).log).toContainText(ANSWER);

  await deliver(
    page,
    "paste",
    JSON.stringify([user("A"), assistant("From the composer")]),
    ".composer textarea",
  );
  await button(page, "Open it").click();
  await expect(handles(page).log).toContainText("From the composer");
});

test("a file that is not UTF-8 is read in the encoding chosen from a preview, and a CSV keeps its mark", async ({
  page,
}) => {
  async function choose(encoding: string, preview: string) {
    await expect(page.getByRole("dialog").getByRole("alert")).toContainText("is not valid UTF-8");
    await page.getByRole("combobox", { name: "Encoding" }).selectOption(encoding);
    await expect(page.getByRole("region", { name: "Preview" })).toContainText(preview);
    await button(page, "Read it this way").click();
  }
  const western = Buffer.from(JSON.stringify([user("informação")]), "latin1");
  await page.goto("./");
  await importText(page, "chat.json", western);
  await button(page, "Cancel").click();
  await expect(page.getByRole("alert")).toContainText("chat.json: The file is not valid UTF-8");
  await importText(page, "chat.json", western);
  await expect(page.getByRole("region", { name: "Preview" })).toContainText("informa\uFFFD");
  await expectAccessible(page);
  await choose("windows-1252", "informação");
  await expect(handles(page).log).toContainText("informação");

  await page.getByRole("tab", { name: "Files" }).click();
  await page.getByLabel("Files for the workspace").setInputFiles([
    { name: "gbk.txt", mimeType: "text/plain", buffer: Buffer.from("c9cfbaa3", "hex") },
    { name: "marked.csv", mimeType: "text/csv", buffer: Buffer.from("\uFEFF城市") },
  ]);
  await choose("gb18030", "上海");
  expect(await downloadOf(page, () => button(page, "Download gbk.txt").click())).toBe("上海");
  expect(await downloadOf(page, () => button(page, "Download marked.csv").click())).toBe("\uFEFF城市");
});

test("a backup restored in two tabs at once is added once, and an outdated tab still chats and exports", async ({
  page,
  context,
  model,
  browser,
  baseURL,
}) => {
  const source = await browser.newPage();
  await source.goto(baseURL!);
  await importText(
    source,
    "llm.log",
    ["A", "B", "C"].map((text) => logged([user(text)], stream(text))).join(""),
  );
  await expect(source.getByText("Added 3 conversations")).toBeVisible();
  const backup = await exported(source, "Backup");
  await source.close();

  const tabs = [page, await context.newPage()];
  await tabs[1]!.goto(baseURL!);
  await Promise.all(tabs.map((tab) => importText(tab, "backup.jsonl", backup)));
  for (const tab of tabs) await button(tab, "Close").click();
  expect(await readStore(page, "messages")).toHaveLength(6);

  await tabs[1]!.evaluate(() => void indexedDB.open("wireloupe", 999));
  await expect(page.getByRole("alert")).toContainText("A newer version of Wireloupe");
  await button(page, "New conversation").click();
  model.enqueue("Still here");
  await chat(page, "Hello", "Still here");
  expect((await exported(page, "Backup")).match(/"format":"wireloupe"/g)).toHaveLength(4);
  await expect(page.getByText("The file may be incomplete")).toBeVisible();
});

test("key-shaped text is pointed out before a download, and each format is saved", async ({ page }) => {
  await page.goto("./");
  await importText(page, "llm.log", logged([user(`Try sk-${"a1B2".repeat(10)}`)], stream("It works")));
  await expect(handles(page).log).toContainText("It works");
  await chooseFromMenu(page, handles(page).export, "Snapshot");
  await expect(page.getByRole("dialog")).toContainText("sk-a1B2a1B…");
  await expectAccessible(page);
  const snapshot = await downloadOf(page, () => button(page, "Mask and download").click());
  expect(snapshot).not.toContain("a1B2");

  await importText(page, "devtools.har", caseText("devtools.har"));
  await expect(handles(page).log).toContainText(ANSWER);
  expect(await exported(page, "Markdown")).toContain("**Call** get_alerts");
  await chooseFromMenu(page, handles(page).export, "OpenAI format…");
  await page.getByLabel("Content").selectOption("one");
  await page.getByLabel("Call format").selectOption("XML (cline)");
  await expectAccessible(page);
  expect(await downloadOf(page, () => button(page, "Download").click())).toContain("<get_alerts>");
});

test("a share link and a backup bring a conversation to other browsers", async ({
  page,
  browser,
  baseURL,
}) => {
  await page.goto("./");
  await importText(page, "devtools.har", caseText("devtools.har"));
  await expect(handles(page).log).toContainText(ANSWER);
  const backup = await exported(page, "Backup");
  await chooseFromMenu(page, handles(page).export, "Share link…");
  const link = await page.getByRole("textbox", { name: "Link" }).inputValue();
  await expectAccessible(page);

  const reader = await browser.newPage();
  await reader.goto(link);
  await expect(handles(reader).log).toContainText(ANSWER);
  expect(reader.url()).toBe(baseURL);
  await reader.goto(link.slice(0, -40));
  await expect(reader.getByRole("alert")).toContainText("cut off");
  await reader.close();

  const restorer = await browser.newPage();
  await restorer.goto(baseURL!);
  await importText(restorer, "backup.jsonl", backup);
  await expect(restorer.getByRole("dialog", { name: "Backup restored" })).toContainText(
    /Conversations added\s*1/,
  );
  await button(restorer, "Close").click();
  await expect(handles(restorer).log).toContainText(ANSWER);
  await restorer.close();
});

test("the example shows a failure, its finding and its fix with no model, and a version 1 snapshot opens whole", async ({
  page,
}) => {
  await page.goto("./");
  await button(page, "Explore a recorded run").click();
  await expect(handles(page).log).toContainText(/Recorded with a real model, granite.*Refused/s);
  await expect(page.getByText("Recorded with a real model")).toBeInViewport();
  await handles(page).log.getByText("The reply ended in the middle of the call").click();
  await expect(button(page, "Retry with function calling")).toBeVisible();
  await expectAccessible(page);
  await button(page, "Next branch").click();
  await expect(handles(page).log).toContainText("The current time in Oslo");

  const fixture = readFileSync(new URL("../formats/fixtures/snapshot-v1.json", import.meta.url), "utf8");
  await importText(page, "version-1.json", fixture);
  await expect(handles(page).log).toContainText(ANSWER);
  await page.reload();
  expect(JSON.parse(await exported(page, "Snapshot"))).toEqual(JSON.parse(fixture));
});

test("on a phone, an imported conversation is not left behind a drawer", async ({ page }) => {
  await page.setViewportSize({ width: 375, height: 740 });
  await page.goto("./");
  await button(page, "Side panel").click();
  await importText(page, "messages.json", caseText("openai-messages.json"));
  await expect(page.getByRole("complementary")).toBeHidden();
  await expect(handles(page).log).toContainText(ANSWER);
});
