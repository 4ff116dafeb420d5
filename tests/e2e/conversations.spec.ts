import type { Page } from "@playwright/test";
import { chat, expect, handles, send } from "../support/browser.ts";
import { button, chooseFromMenu, test } from "../support/chat-page.ts";
import { createGate } from "../support/scripted-endpoint.ts";

const list = (page: Page) => page.getByRole("navigation", { name: "History" });
const titles = (page: Page) => list(page).getByRole("link");
const options = (page: Page, title: string) =>
  list(page).getByRole("listitem").filter({ hasText: title }).getByRole("button");
const message = (page: Page, text: string) => page.getByRole("article").filter({ hasText: text });

async function startNew(page: Page) {
  await button(page, "New conversation").click();
  await expect(page.getByRole("article")).toHaveCount(0);
}

test("search, rename, pin, duplicate, and delete with undo", async ({ page, model }) => {
  model.enqueue("上海现在是中午", "Sunny");
  await chat(page, "Clock", "中午");
  await startNew(page);
  await chat(page, "Weather", "Sunny");
  await expect(titles(page)).toHaveText(["Weather", "Clock"]);

  await page.getByRole("searchbox", { name: "Search", exact: true }).fill("中午");
  await expect(titles(page)).toHaveText([/^Clock.*上海现在是中午/]);
  await page.getByRole("searchbox", { name: "Search", exact: true }).fill("");

  await chooseFromMenu(page, options(page, "Weather"), "Rename");
  await page.getByRole("textbox", { name: "Title" }).fill("Sky");
  await page.keyboard.press("Enter");
  await chooseFromMenu(page, options(page, "Clock"), "Pin");
  await expect(titles(page)).toHaveText(["Clock", "Sky"]);

  await chooseFromMenu(page, options(page, "Sky"), "Duplicate");
  await expect(list(page).locator("[aria-current]")).toHaveText("Sky (copy)");
  await chooseFromMenu(page, options(page, "Sky (copy)"), "Delete");
  await expect(titles(page)).toHaveText(["Clock", "Sky"]);
  await expect(handles(page).log).not.toContainText("Sunny");
  await button(page, "Undo").click();
  await expect(handles(page).log).toContainText("Sunny");
  await page.reload();
  await expect(titles(page)).toHaveText(["Clock", "Sky (copy)", "Sky"]);
});

test("each conversation keeps its settings and draft, and its run goes on behind another", async ({
  page,
  model,
}) => {
  const { xml, native, log, stop, message: box } = handles(page);
  const gate = createGate();
  model.enqueue({ text: ["Slow ", gate, "answer"] }, "Quick answer");
  await xml.check();
  await send(page, "First");
  await expect(log).toContainText("Slow");
  await box.fill("An unsent draft");

  await startNew(page);
  await expect(box).toHaveValue("");
  await expect(stop).toBeHidden();
  await native.check();
  await chat(page, "Second", "Quick answer");
  await expect(titles(page).filter({ hasText: "First" })).toContainText("Running");
  gate.release();
  await expect(titles(page).filter({ hasText: "First" })).toHaveText("First");

  await titles(page).filter({ hasText: "First" }).click();
  await expect(log).toContainText("Slow answer");
  await page.reload();
  await expect(log).toContainText("Slow answer");
  await expect(box).toHaveValue("An unsent draft");
  await expect(xml).toBeChecked();
});

test("editing and regenerating make branches, and a fork and a named point keep a moment", async ({
  page,
  model,
}) => {
  const { log, stop, xml, native } = handles(page);
  const act = (text: string, name: string) => message(page, text).getByRole("button", { name, exact: true });
  model.enqueue("Red", "Green", "Blue", "Later");
  await chat(page, "A colour", "Red");
  await act("Red", "Regenerate").click();
  await expect(message(page, "Green")).toContainText("2/2");
  await act("Green", "Previous branch").click();
  await expect(act("Red", "Next branch")).toBeFocused();

  await act("A colour", "Edit").click();
  await page.getByRole("textbox", { name: "Edited text" }).fill("A cold colour");
  await page.keyboard.press("Enter");
  await expect(log).toContainText("Blue");
  await expect(stop).toBeHidden();
  expect(JSON.stringify(model.requests[2].body.messages)).not.toMatch(/A colour|Red/);

  await act("Blue", "Edit").click();
  await page.getByRole("textbox", { name: "Edited text" }).fill("Indigo");
  await button(page, "Save").click();
  await chooseFromMenu(page, act("2/2Indigo", "More actions"), "Name this point");
  await page.getByRole("textbox", { name: "Name", exact: true }).fill("Before XML");
  await page.keyboard.press("Enter");
  await expect(log).toContainText("Before XML");
  await xml.check();
  await chat(page, "Go on", "Later");
  expect(JSON.stringify(model.requests[3].body.messages)).toContain("Indigo");

  await chooseFromMenu(page, button(page, "Return to a named point"), "Before XML");
  await expect(log).not.toContainText("Later");
  await expect(native).toBeChecked();

  await chooseFromMenu(page, act("A cold colour", "More actions"), "Fork from here");
  await expect(titles(page)).toHaveText(["A colour (fork)", "A colour"]);
  await expect(log).not.toContainText("Indigo");
  await expect(button(page, "Go on")).toBeVisible();
});

test("what is done before a new conversation has opened goes to that one", async ({ page, model }) => {
  const { xml, native, log, message: box } = handles(page);
  model.enqueue("Old answer", "New answer");
  await chat(page, "Old", "Old answer");
  await box.fill("Old draft");
  const busyWorker = await page.evaluateHandle(() => {
    const post = Reflect.get(Worker.prototype, "postMessage");
    const held: (() => void)[] = [];
    Worker.prototype.postMessage = function (...parts: unknown[]) {
      held.push(() => Reflect.apply(post, this, parts));
    };
    return {
      catchUp() {
        Worker.prototype.postMessage = post;
        for (const deliver of held) deliver();
      },
    };
  });

  await button(page, "New conversation").click();
  await page.keyboard.type("New");
  await xml.click();
  await box.press("Enter");
  await busyWorker.evaluate((worker) => worker.catchUp());
  await expect(log).toContainText("New answer");
  await expect(titles(page)).toHaveText(["New", "Old"]);
  expect(model.requests[1]?.body.tools).toBeUndefined();

  await titles(page).last().click();
  await expect(box).toHaveValue("Old draft");
  await expect(native).toBeChecked();
});
