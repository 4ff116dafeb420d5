import type { Page } from "@playwright/test";
import { chat, expect, handles, send } from "../support/browser.ts";
import { test } from "../support/chat-page.ts";
import { cleanUp, onCleanup } from "../support/cleanup.ts";
import { addServer, button, chooseAction, openTools, serverCard } from "../support/mcp-page.ts";
import { startEverything } from "../support/mcp-servers.ts";
import { startModern } from "../support/modern-server.ts";
import type { ScriptedEndpoint } from "../support/scripted-endpoint.ts";

test.afterEach(cleanUp);

const switchOf = (page: Page, name: string) => page.getByRole("switch", { name, exact: true });
const lastSent = ({ requests }: ScriptedEndpoint) => requests.at(-1)?.body.messages.at(-1)?.content;
const write = (content: string) => ({ name: "write_to_file", input: { path: "a.md", content } });

test("a write is allowed only as it is shown, and once", async ({ page, model }) => {
  await openTools(page);
  await switchOf(page, "write_to_file").check();
  model.enqueue({ toolCalls: [write("one\r\n"), write("two\r\n"), write("three\r\n")] }, "Done.");
  await send(page, "Write");
  const diff = handles(page).log.getByRole("group", { name: "Changes to a.md" });
  await handles(page).allow.dblclick({ delay: 150 });
  await expect(diff).toContainText("two");

  await page.getByRole("tab", { name: "Files" }).click();
  await button(page, "a.md").click();
  await button(page, "Edit file").click();
  await page.getByLabel("Contents").fill("mine\n");
  await button(page, "Save file").click();
  await expect(diff).toContainText("mine");
  await expect(handles(page).log).toContainText("has changed since it was first shown");

  await button(page, "Edit arguments").click();
  await button(page, "Edit as JSON").click();
  await page.getByLabel("JSON", { exact: true }).fill('{"path": 1, "content": ""}');
  await handles(page).allow.click();
  await expect(handles(page).log.getByRole("alert")).toContainText("does not fit the schema");
  await page.getByLabel("JSON", { exact: true }).fill(JSON.stringify(write("two\r\n").input));
  await button(page, "Edit as a form").click();
  await handles(page).log.getByLabel("content", { exact: true }).fill("edited\n");
  await expect(diff).toContainText("edited");
  await handles(page).allow.click();
  await expect(diff).toContainText("three");

  await openTools(page);
  await switchOf(page, "write_to_file").uncheck();
  await expect(handles(page).log).toContainText("Done.");
  expect(
    model.requests
      .at(-1)
      ?.body.messages.slice(-3)
      .map(({ content }) => content),
  ).toEqual([
    "Saved a.md.",
    expect.stringContaining(JSON.stringify(write("edited\r\n").input)),
    expect.stringContaining("the user switched it off"),
  ]);
});

test("a server is added once, keeps its switches when renamed, and is off in every tab", async ({
  page,
  context,
  model,
}) => {
  const { url } = await startModern();
  await openTools(page);
  await button(page, "Add server").click();
  await page.getByLabel("Server URL").fill(url);
  await page.getByLabel("Name", { exact: true }).fill("library");
  await button(page, "Add").dblclick();
  await switchOf(page, "library/count").uncheck();
  await chooseAction(page, "library", "Edit");
  await page.getByLabel("Name", { exact: true }).fill("books");
  await button(page, "Save").click();
  await expect(switchOf(page, "books/count")).not.toBeChecked();
  await expect(page.getByRole("group", { name: /^Server / })).toHaveCount(1);
  model.enqueue("Hello.");
  await chat(page, "Hi", "Hello.");
  const offered = model.requests.at(-1)?.body.tools?.map((tool) => tool.function.name);
  expect([offered?.includes("borrow"), offered?.includes("count")]).toEqual([true, false]);

  const other = await context.newPage();
  await other.goto("./");
  await openTools(other);
  await expect(serverCard(other, "books")).toContainText("Ready");
  await switchOf(page, "Use books").uncheck();
  await expect(switchOf(other, "Use books")).not.toBeChecked();
});

test("a server's form sends what it shows, and not its defaults", async ({ page, model }) => {
  const everything = await startEverything();
  onCleanup(everything.close);
  await openTools(page);
  await expect(await addServer(page, { "Server URL": everything.url, Name: "all" })).toContainText("Ready");
  model.enqueue({ toolCalls: [{ name: "trigger-elicitation-request", input: {} }] }, "Done.");
  await send(page, "Ask me");
  await handles(page).allow.click();
  const form = page.getByRole("group", { name: "A question from" });
  await form.getByLabel("String with default").fill("");
  await form.getByLabel("Untitled Single Select Enum").selectOption({ label: "Not set" });
  for (const name of ["Piano", "Violin"]) await form.getByLabel(name).check();
  await expect(form).toContainText("Choose at most 3.");
  await expect(form.getByLabel("Drums")).toBeDisabled();
  await button(form, "Submit").click();
  await expect(handles(page).log).toContainText("Done.");
  expect(lastSent(model)).toContain('"name": ""');
  expect(lastSent(model)).not.toMatch(/firstLine|untitledSingleSelectEnum/);
});

test("a question that was open at a reload can still be answered", async ({ page, model }) => {
  const input = { question: "To where?", options: ["Paris", "Oslo"] };
  model.enqueue({ toolCalls: [{ name: "ask_followup_question", input }] }, "Booked.");
  await send(page, "Book a trip");
  await expect(button(page, "Oslo")).toBeVisible();
  await page.reload();
  await expect(handles(page).log).toContainText("before the user answered");
  await button(page, "Oslo").click();
  await expect(handles(page).log).toContainText("Booked.");
  expect(lastSent(model)).toContain("Oslo");
});

test("a long call shows whole until it has a result, and both are then folded", async ({ page, model }) => {
  await openTools(page);
  await switchOf(page, "write_to_file").check();
  await switchOf(page, "read_file").check();
  const content = Array.from({ length: 80 }, (_, at) => `Line ${at + 1}`).join("\n");
  model.enqueue({ toolCalls: [write(content), { name: "read_file", input: { path: "a.md" } }] }, "Done.");
  await send(page, "Write and read");
  const folds = handles(page).log.getByRole("button", { name: /^8\d lines$/ });
  await expect(handles(page).allow).toBeVisible();
  await expect(folds).toHaveCount(0);
  await handles(page).allow.click();
  await expect(handles(page).log).toContainText("Done.");
  await expect(folds).toHaveCount(2);

  const cards = page.locator(".tool-card");
  for (const card of await cards.all()) expect((await card.boundingBox()).height).toBeLessThan(180);
  await folds.last().click();
  await expect(folds.last()).toHaveAttribute("aria-expanded", "true");
  expect((await cards.last().boundingBox()).height).toBeGreaterThan(350);
});
