import type { Page } from "@playwright/test";
import { chat, expect, handles, send } from "../support/browser.ts";
import { button, chooseFromMenu, expectAccessible, test } from "../support/chat-page.ts";
import { createGate } from "../support/scripted-endpoint.ts";

const history = (page: Page) => page.getByRole("navigation", { name: "History" });
const listed = (page: Page, title: string) => history(page).getByRole("link", { name: title });
const field = (page: Page, name: string) => page.getByRole("textbox", { name, exact: true });
const openTab = (page: Page, name: string) => page.getByRole("tab", { name }).click();

async function startNew(page: Page) {
  await button(page, "New conversation").click();
  await expect(page.getByRole("article")).toHaveCount(0);
}

async function attach(page: Page, name: string, mimeType: string, buffer: Buffer) {
  const choosing = page.waitForEvent("filechooser");
  await chooseFromMenu(page, button(page, "Attach"), "Images or text files");
  await (await choosing).setFiles({ name, mimeType, buffer });
  await expect(button(page, `Remove ${name}`)).toBeVisible();
}

test("settings and editors keep what is typed, each for its own conversation", async ({ page }) => {
  await page.goto("./");
  await openTab(page, "Files");
  await button(page, "New file").click();
  await field(page, "Contents").fill("Half a plan");
  await page.keyboard.press("Escape");
  await page.reload();

  await openTab(page, "Settings");
  await field(page, "System prompt").fill("Be brief.");
  await page.getByText("Structured output").click();
  await field(page, "Output schema").fill('{"type": object}');
  await field(page, "Input price").fill("3");
  await field(page, "Temperature").fill("0.3");
  await page.keyboard.press("Control+Shift+O");
  await expect(field(page, "System prompt")).toHaveValue("");
  await expect(field(page, "Temperature")).toHaveValue("");

  await page.reload();
  await listed(page, "Untitled").click();
  await openTab(page, "Settings");
  await expect(field(page, "System prompt")).toHaveValue("Be brief.");
  await expect(field(page, "Temperature")).toHaveValue("0.3");
  await expect(field(page, "Output price")).toHaveValue("");
  await page.getByText("Structured output").click();
  await expect(field(page, "Output schema")).toHaveValue('{"type": object}');
  await expect(page.getByText("Not applied.")).toBeVisible();

  await openTab(page, "Files");
  await button(page, "New file").click();
  await expect(field(page, "Contents")).toHaveValue("Half a plan");
  await button(page, "Cancel").click();
  await button(page, "New file").click();
  await expect(field(page, "Contents")).toHaveValue("");
});

test("a queued message goes behind another conversation, and another tab's draft stays", async ({
  page,
  context,
  model,
}) => {
  const gate = createGate();
  model.enqueue("Hi", { text: ["Slow ", gate, "answer"] }, "Queued answer");
  await chat(page, "First", "Hi");
  const other = await context.newPage();
  await other.goto(page.url());
  await handles(other).message.fill("The other tab's draft");

  await send(page, "Second");
  await expect(handles(page).log).toContainText("Slow");
  await send(page, "Third");
  await startNew(page);
  gate.release();
  await expect(handles(other).log).toContainText("Queued answer");
  await other.close();
  await listed(page, "First").click();
  await expect(handles(page).log).toContainText("Queued answer");
  await page.reload();
  await expect(handles(page).message).toHaveValue("The other tab's draft");
});

test("an answer outlasts a look elsewhere, its files are sent, and an edit can remove one", async ({
  page,
  model,
}) => {
  const asking = { toolCalls: [{ name: "ask_followup_question", input: { question: "Which one?" } }] };
  model.enqueue(asking, asking, "A dot", "Nothing");
  await handles(page).native.check();
  await send(page, "Help");
  await field(page, "Your answer").fill("The sec");
  await startNew(page);
  await listed(page, "Help").click();
  await expect(field(page, "Your answer")).toHaveValue("The sec");

  await attach(page, "notes.txt", "text/plain", Buffer.from("From the file"));
  await button(page, "Send").click();
  await expect.poll(() => JSON.stringify(model.requests.at(-1)?.body)).toContain("From the file");

  await expect(field(page, "Your answer")).toBeVisible();
  await attach(
    page,
    "dot.png",
    "image/png",
    await page.screenshot({ clip: { x: 0, y: 0, width: 4, height: 4 } }),
  );
  await chat(page, "This one", "A dot");
  expect(JSON.stringify(model.requests.at(-1)?.body)).toContain("data:image/");

  await page
    .getByRole("article")
    .filter({ hasText: "This one" })
    .getByRole("button", { name: "Edit" })
    .click();
  await button(page, "Remove dot.png").click();
  await button(page, "Save and run").click();
  await expect(handles(page).log).toContainText("Nothing");
  expect(JSON.stringify(model.requests.at(-1)?.body)).not.toContain("data:image/");
});

test("a return to a point offers the settings that it replaced, also after a reload", async ({
  page,
  model,
}) => {
  model.enqueue("Hi");
  await chat(page, "First", "Hi");
  await chooseFromMenu(page, button(page, "More actions").last(), "Name this point");
  await button(page, "Save").click();
  await openTab(page, "Settings");
  await field(page, "System prompt").fill("A newer prompt");

  const returnToPoint = async () => {
    await button(page, "Return to a named point").click();
    await page.getByRole("menuitem", { name: "Point 1" }).click();
    await expect(field(page, "System prompt")).toHaveValue("");
  };
  await returnToPoint();
  await field(page, "System prompt").fill("Written meanwhile");
  await button(page, "Undo").click();
  await expect(field(page, "System prompt")).toHaveValue("A newer prompt");
  await expect(page.getByRole("listitem").filter({ has: button(page, "Put back") })).toHaveText([
    /Written meanwhile/,
  ]);
  await returnToPoint();
  await expect(button(page, "Undo")).toBeVisible();
  await page.reload();
  await openTab(page, "Settings");
  await button(page, "Put back").first().click();
  await expect(field(page, "System prompt")).toHaveValue("A newer prompt");
});

test("a conversation that is deleted during a reply is in the bin with what had arrived", async ({
  page,
  model,
}) => {
  model.enqueue({ text: ["Half ", createGate(), "never"] });
  await send(page, "First");
  await expect(handles(page).log).toContainText("Half");
  const remove = () => chooseFromMenu(page, button(page, "Options"), "Delete");
  await remove();
  await expect(button(page, "Undo")).toBeVisible();
  await page.reload();

  await button(page, "Bin").click();
  await expect(button(page, "Restore First")).toBeVisible();
  await expectAccessible(page);
  await button(page, "Restore First").click();
  await page.keyboard.press("Escape");
  await listed(page, "First").click();
  await expect(handles(page).log).toContainText("Half");

  await remove();
  await button(page, "Bin").click();
  await button(page, "Empty the bin").click();
  await button(page, "Delete for good").click();
  await expect(page.getByText("The bin is empty.")).toBeVisible();
});

test("a toast moves no button, and deleting for good erases another tab's draft", async ({
  page,
  context,
  model,
}) => {
  model.enqueue("Hi");
  await chat(page, "First", "Hi");
  const other = await context.newPage();
  await other.goto(page.url());
  await handles(other).message.fill("Private words");

  const places = () => Promise.all(["Attach", "Import"].map((name) => page.getByLabel(name).boundingBox()));
  const before = await places();
  await chooseFromMenu(page, button(page, "Options"), "Delete");
  await expect(button(page, "Undo")).toBeVisible();
  expect(await places()).toEqual(before);

  await button(page, "Bin").click();
  await button(page, "Empty the bin").click();
  await button(page, "Delete for good").click();
  await button(other, "Bin").click();
  await expect(other.getByText("The bin is empty.")).toBeVisible();
  await expect.poll(() => other.evaluate(() => JSON.stringify(localStorage))).not.toContain("Private words");
});

test("a run from one edited result keeps the edit of another", async ({ page, model }) => {
  const toolCalls = ["Oslo", "Tokyo"].map((city) => ({ name: "get_current_time", input: { city } }));
  model.enqueue({ toolCalls }, "Noon", "Never");
  await chat(page, "Time?", "Noon");
  const result = field(page, "Result of get_current_time");
  const call = page.getByRole("dialog").getByRole("combobox");
  const edit = () =>
    chooseFromMenu(
      page,
      handles(page).log.getByRole("button", { name: "More actions" }).nth(1),
      "Edit the result",
    );

  await edit();
  await result.fill("First edit");
  await call.selectOption({ index: 1 });
  await result.fill("Second edit");
  await button(page, "Run from here").click();
  await expect(handles(page).log).toContainText("Never");
  await edit();
  await expect(result).toHaveValue("First edit");
});
