import type { Page } from "@playwright/test";
import { expect, handles } from "../support/browser.ts";
import { button, chooseFromMenu, expectAccessible, test } from "../support/chat-page.ts";
import { CALL, FOREIGN_REQUESTS, harOf, spelt } from "../support/foreign-requests.ts";

async function importCapture(
  page: Page,
  api: keyof typeof FOREIGN_REQUESTS,
  baseUrl: string,
): Promise<string> {
  const [first = "", second = ""] = [false, true].map((answered) => spelt(FOREIGN_REQUESTS[api](answered)));
  const har = harOf(api, baseUrl, [
    [first, CALL],
    [second, { text: "It says hello." }],
  ]);
  await handles(page).import.setInputFiles({
    name: "agent.har",
    mimeType: "application/json",
    buffer: Buffer.from(har),
  });
  await expect(lastTurn(page)).toContainText("It says hello.");
  return second;
}

const lastTurn = (page: Page) => page.locator("article[data-role=assistant]").last();
const turnButton = (page: Page, name: string) => lastTurn(page).getByRole("button", { name, exact: true });

test("a captured turn goes to its recorded address byte for byte, after one look and one press", async ({
  page,
  endpoint,
}) => {
  endpoint.enqueue("Hello again.");
  await page.goto("./");
  const recorded = await importCapture(page, "chat-completions", endpoint.url);
  await turnButton(page, "Regenerate").click();
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText(`POST ${endpoint.url}/chat/completions`);
  await expect(dialog).toContainText("Identical to the recorded request, byte for byte.");
  await expectAccessible(page);
  expect(endpoint.traffic).toEqual([]);

  await button(page, "Connect and send").click();
  await expect(lastTurn(page)).toContainText("Hello again.");
  const [request] = endpoint.requests;
  expect(request?.text).toBe(recorded);
  expect(request?.body.tools).toHaveLength(8);
  expect(request?.body).toMatchObject({ reasoning_effort: "high", parallel_tool_calls: false });
  expect(request?.headers.authorization).toBeUndefined();
});

test("with the user's own model, the difference is shown and the API can be chosen", async ({
  page,
  model,
}) => {
  model.enqueue("From mine.");
  await importCapture(page, "messages", "https://api.anthropic.com/v1");
  await turnButton(page, "Regenerate").click();
  const dialog = page.getByRole("dialog");
  const changes = dialog.getByRole("region", { name: "How it differs from the recorded request" });
  await expect(dialog).toContainText(`POST ${model.url}/messages`);
  await expect(changes.locator("summary")).toHaveText([/changed\s*model/, "Every changed line of the JSON"]);
  await expect(button(page, "Use the recorded model: their-model · api.anthropic.com")).toBeVisible();

  await dialog.getByRole("radio", { name: "Chat Completions" }).check();
  await expect(changes).toContainText(/removed\s*vendor_flag/);
  await button(page, "Send the request").click();
  await expect(lastTurn(page)).toContainText("From mine.");
  expect(model.requests).toMatchObject([
    { path: "/v1/chat/completions", body: { model: "scripted", reasoning_effort: "high" } },
  ]);
});

test("an edited request is checked, outlasts its dialog, and is sent as written", async ({ page, model }) => {
  model.enqueue("Edited answer.");
  await importCapture(page, "responses", model.url);
  const open = () => chooseFromMenu(page, turnButton(page, "More actions"), "Edit this request and send");
  await open();
  const box = page.getByRole("textbox", { name: "Request body" });
  await expect(page.getByRole("dialog")).toContainText("but for white space");
  const edited = (await box.inputValue()).replace("Be brief.", "Be kind.");
  const broken = edited.replace('"their-model",', '"their-model"');
  await box.fill(broken);
  await expect(box).toHaveAccessibleDescription(/line 3, column 3/);
  await expect(button(page, "Send the request")).toBeDisabled();

  await page.keyboard.press("Escape");
  await open();
  await expect(box).toHaveValue(broken);
  await button(page, "Go to the error").click();
  expect(await box.evaluate((it: HTMLTextAreaElement) => it.value.slice(it.selectionStart))).toMatch(
    /^"instructions"/,
  );
  await box.fill(edited);
  await expect(page.locator("dialog [data-kind=added]")).toHaveText("Be kind.");
  await button(page, "Send the request").click();
  await expect(lastTurn(page)).toContainText("Edited answer.");
  expect(model.requests.map(({ text }) => text)).toEqual([edited]);
  await page.reload();
  await expect(lastTurn(page)).toContainText("Edited request");
});
