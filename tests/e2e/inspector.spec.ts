import type { Page } from "@playwright/test";
import { chat, expect, handles, send } from "../support/browser.ts";
import { button, chooseFromMenu, expectAccessible, test } from "../support/chat-page.ts";
import { createGate, errorReply } from "../support/scripted-endpoint.ts";
import { xmlCall } from "../support/scripted-model.ts";

const TIME_CALL = { toolCalls: [{ name: "get_current_time", input: { city: "Oslo" } }] };
const TIME_RUN = [
  { ...TIME_CALL, reasoning: "A clock will do." },
  { text: ["It is ", "<b>noon</b>."], usage: { input: 400, output: 7, cached: 256 } },
];
const inspector = (page: Page) => page.locator(".inspector");
const open = (page: Page, name: string) => inspector(page).getByRole("tab", { name }).click();
const view = (page: Page, name: string) => inspector(page).getByRole("radio", { name }).check();

async function finished(page: Page, answer: string) {
  await expect(handles(page).log).toContainText(answer);
  await expect(handles(page).stop).toBeHidden();
}

test("each turn shows its exact request and raw response, after a reload too @firefox", async ({
  page,
  model,
}) => {
  model.enqueue(...TIME_RUN);
  await chat(page, "Time in Oslo?", "noon");
  await page.reload();
  const panel = inspector(page);

  await expect(panel.getByRole("heading", { name: "Turn 2 of 2" })).toBeVisible();
  await expect(panel).toContainText("Europe/Oslo");
  await expectAccessible(page);
  await view(page, "JSON");
  await expect(panel.locator("pre")).toHaveText(JSON.stringify(model.requests[1]?.body));
  await panel.getByRole("searchbox").fill("time in oslo");
  await expect(panel.locator("mark")).toHaveText("Time in Oslo");
  await view(page, "Changes");
  await expect(panel).toContainText("1 of 3 messages");

  await open(page, "Response");
  await expect(panel.getByRole("option", { name: '"content":"<b>noon</b>."' })).toContainText(/\d m?s/);
  // The line that ends with "stop" must not pass for the button.
  await expect(page.getByRole("button", { name: "Stop" })).toHaveCount(0);
  await panel.getByRole("listbox").focus();
  for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await expect(panel.locator("pre")).toContainText('"content":"It is "');
  await expectAccessible(page);
  await open(page, "Request");
  await view(page, "JSON");
  await button(page, "Inspect").first().click();
  await expect(panel.locator("pre")).toHaveText(JSON.stringify(model.requests[0]?.body));
});

test("a run shows its cost, its timeline and its next request, and copies as curl", async ({
  page,
  model,
  context,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  model.enqueue(...TIME_RUN);
  await chat(page, "Time in Oslo?", "noon");
  const panel = inspector(page);
  await button(page, "Copy as curl").click();
  await expect
    .poll(() => page.evaluate(() => navigator.clipboard.readText()))
    .toContain(`${model.url}/chat/completions`);
  await open(page, "Cost");
  await expect(panel.getByRole("heading", { name: "This request: 400 tokens" })).toBeVisible();
  await expect(panel.getByRole("row", { name: "of which cached" })).toContainText("256");
  await expect(panel.getByRole("row", { name: "get_current_time" })).toContainText("~");
  await expectAccessible(page);
  await open(page, "Timeline");
  await expect(panel.locator("[data-step]")).toHaveText(["Thought", "Action", "Observation", "Answer"]);
  await expectAccessible(page);

  await open(page, "Next");
  await handles(page).message.fill("And in Bern?");
  await expect(panel.locator(".next-request")).toContainText([
    /<tool_response>[^]*And in Bern/,
    "And in Bern?",
  ]);
  await expectAccessible(page);
  expect(model.requests).toHaveLength(2);

  await button(page, "Inspect").first().click();
  await expect(panel.getByRole("tab", { selected: true })).toHaveText("Request");
});

test("the first request can be read before anything is sent", async ({ page, model }) => {
  await button(page, "Preview the first request").click();
  await expect(inspector(page).locator(".next-request")).toContainText([
    /get_current_time/,
    /get_current_time/,
  ]);
  expect(model.requests).toEqual([]);
});

test("a failed turn is not called clean", async ({ page, model }) => {
  model.enqueue(errorReply(401, "No such key."));
  await send(page, "Hi");
  await expect(button(page, "Retry")).toBeVisible();
  await open(page, "Findings");
  await expect(inspector(page)).toContainText("No such key.");
  await expect(inspector(page)).not.toContainText("No rule found anything wrong");
});

test("a response of 50,000 lines can be watched, scrolled and searched", async ({ page, model }) => {
  const gate = createGate();
  const pings = Array.from({ length: 50_000 }, (_, index) => `: ping ${index}\n\n`).join("");
  const event = (content: string) => `data: ${JSON.stringify({ choices: [{ delta: { content } }] })}\n\n`;
  model.enqueue({ body: [event("Look: nee"), gate, pings, event("dle."), "data: [DONE]\n\n"] });
  await send(page, "Go");
  await open(page, "Response");
  const lines = page.getByRole("listbox", { name: "Lines of the response" });
  await expect(lines.getByRole("option")).toHaveCount(1);
  gate.release();
  await finished(page, "needle");

  await expect(inspector(page)).toContainText("lines: 50,003");
  await lines.evaluate((list) => (list.scrollTop = list.scrollHeight));
  await expect(lines.getByText("data: [DONE]")).toBeInViewport();
  expect(await lines.getByRole("option").count()).toBeLessThan(100);
  await inspector(page).getByRole("searchbox").fill("needle");
  await expect(lines.getByRole("option")).toContainText(["Look: nee", "dle."]);
  await expect(inspector(page).getByRole("status")).toHaveText("Matching lines: 2");
});

test("a finding shows its evidence, and its fix runs the turn again", async ({ page, model }) => {
  const written = xmlCall("get_current_time", { city: "Oslo" });
  model.enqueue(`Checking.\n${written}`, written, "It is noon.");
  await chat(page, "Time in Oslo?", "Checking");
  await button(page, "The call of get_current_time was written as text").click();
  await expect(inspector(page).locator("mark")).toHaveText(written);
  await expectAccessible(page);
  await inspector(page).getByRole("button", { name: "Retry in XML mode" }).click();
  await finished(page, "It is noon.");
  await expect(handles(page).xml).toBeChecked();
  await expect(inspector(page)).toContainText("No rule found anything wrong");
});

test("an ignored tool is traced, counted, reworded and forced", async ({ page, model }) => {
  model.enqueue("No idea.", TIME_CALL, "No.", "No.", TIME_CALL, "No.", "Still no.", TIME_CALL, "It is noon.");
  await chat(page, "Time in Oslo?", "No idea");
  await button(page, "I expected a tool").click();
  await page.getByLabel("Which one?").fill("get_current_time");
  await expect(inspector(page)).toContainText("It was sent as a function");
  await button(page, "Run five times and count").dblclick();
  await expect(inspector(page)).toContainText("get_current_time was called in 2 of 5 replies");
  await expect(page.getByText("A run is under way")).toBeHidden();
  await finished(page, "No idea");
  await expectAccessible(page);

  await button(page, "Reword it").click();
  await page.getByRole("textbox", { name: "Description of get_current_time" }).fill("Use me for the time.");
  await button(page, "Run from here").click();
  await finished(page, "Still no.");
  await expect(inspector(page).locator("pre")).toContainText("Use me for the time.");
  await button(page, "Force it").click();
  await finished(page, "It is noon.");
  expect(model.requests[7]?.body.tool_choice).toMatchObject({ function: { name: "get_current_time" } });
});

test("a result and a raw reply can be edited, and the run goes on from there", async ({ page, model }) => {
  model.enqueue(TIME_CALL, "It is noon.", "It is never.", "It is evening.");
  await chat(page, "Time in Oslo?", "noon");
  await chooseFromMenu(
    page,
    handles(page).log.getByRole("button", { name: "More actions" }).nth(1),
    "Edit the result",
  );
  await page.getByRole("textbox", { name: "Result of get_current_time" }).fill("25:61");
  await expectAccessible(page);
  await button(page, "Run from here").click();
  await finished(page, "It is never.");
  expect(model.requests[2]?.body.messages.at(-1)?.content).toBe("25:61");

  await button(page, "Earlier turn").click();
  await expect(inspector(page)).toContainText("Turn 1 of 2");
  await chooseFromMenu(page, button(page, "Try again"), "Edit the reply");
  await page.getByRole("textbox", { name: "Arguments 1" }).fill('{"city": "Tokyo"}');
  await button(page, "Run from here").click();
  await finished(page, "It is evening.");
  expect(model.requests[3]?.body.messages.at(-1)?.content).toContain("Asia/Tokyo");
});

test("a person plays the model under both protocols", async ({ page }) => {
  await page.goto("./");
  await button(page, "Play the model yourself").click();
  await button(page, "Play the model").click();
  const form = page.getByRole("form", { name: "You are the model" });
  const text = form.getByRole("textbox", { name: "The model's text" });
  const reply = () => button(page, "Reply as the model").click();

  await send(page, "Time in Oslo and Tokyo?");
  await chooseFromMenu(page, button(page, "Add a call"), "get_current_time");
  await expect(form.getByRole("textbox", { name: "Arguments 1" })).toHaveValue('{"city":""}');
  await form.getByRole("textbox", { name: "Arguments 1" }).fill('{"city":"Oslo"}');
  await expectAccessible(page);
  await handles(page).xml.check();
  await reply();

  await expect(form).toContainText("[get_current_time for 'Oslo'] Result:");
  await chooseFromMenu(page, button(page, "Add a call"), "get_current_time");
  await expect(text).toHaveValue(xmlCall("get_current_time", { city: "" }));
  await text.fill(xmlCall("get_current_time", { city: "Tokyo" }));
  await reply();

  await expect(form).toContainText("Asia/Tokyo");
  await text.fill("Both are late.");
  await reply();
  await finished(page, "Both are late.");
  await expect(form).toBeHidden();
});
