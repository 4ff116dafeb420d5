import { readFile } from "node:fs/promises";
import type { Page } from "@playwright/test";
import { test as base, chat, expect, handles, openSetupLink, send } from "../support/browser.ts";
import { expectAccessible } from "../support/chat-page.ts";
import { errorReply, type ScriptedEndpoint, startEndpoint } from "../support/scripted-endpoint.ts";

const KEY = "sk-test-0123456789";

const test = base.extend<{ serve: typeof startEndpoint }>({
  // Playwright reads a fixture's needs from this pattern, so it cannot be left out.
  // oxlint-disable-next-line no-empty-pattern
  serve: async ({}, use) => {
    const started: ScriptedEndpoint[] = [];
    await use(async (...options) => {
      const endpoint = await startEndpoint(...options);
      started.push(endpoint);
      return endpoint;
    });
    await Promise.all(started.map((endpoint) => endpoint.close()));
  },
});

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const field = (page: Page, name: string) => page.getByLabel(name, { exact: true });
const openPicker = (page: Page) => page.getByTitle("Choose a model").click();
const openSettings = (page: Page) => page.getByRole("tab", { name: "Settings" }).click();

async function enter(page: Page, name: string, text: string) {
  await field(page, name).fill(text);
  await field(page, name).blur();
}

async function useModel(page: Page) {
  await button(page, "Use this model").click();
  await expect(page.getByRole("dialog")).toBeHidden();
}

test("a key and headers reach their endpoint, no export, and the next visit only if remembered", async ({
  page,
  serve,
}) => {
  const models = ["small", { id: "large", context_length: 32_000 }];
  const endpoint = await serve((_, index) => `Answer ${index}`, { apiKey: KEY, models });
  await page.goto("./");
  await openPicker(page);
  await enter(page, "Base URL", endpoint.url);
  await expect(page.getByText("The endpoint wants a key.")).toBeVisible();
  await expect(page.getByRole("alert")).toHaveCount(0);
  await page.getByRole("button", { name: "List models" }).click();
  await expect(page.getByRole("alert")).toContainText("wants an API key");
  await enter(page, "API key", KEY);
  await page.getByText("Extra headers").click();
  await enter(page, "Headers", "X-Team: team-secret");
  await field(page, "Model id").fill("lar");
  await page.getByRole("radio", { name: "large 32k" }).check();
  await expect(page.getByRole("radio", { name: "small" })).toBeHidden();
  await expectAccessible(page);
  await useModel(page);
  await chat(page, "Hello", "Answer 0");
  expect(endpoint.requests[0]).toMatchObject({
    body: { model: "large" },
    headers: { "x-team": "team-secret" },
  });

  const download = page.waitForEvent("download");
  await handles(page).export.click();
  await handles(page).snapshot.click();
  expect(await readFile(await (await download).path(), "utf8")).not.toMatch(/sk-test|team-secret/);

  await page.reload();
  await send(page, "Again");
  await button(page, "Change the model or key").click();
  await enter(page, "API key", KEY);
  await page.getByRole("switch", { name: "Remember on this device" }).check();
  await useModel(page);
  await page.reload();
  await chat(page, "Once more", "Answer 2");

  await openSettings(page);
  await expect(field(page, "Context limit")).toHaveAttribute("placeholder", "32,000");
  await button(page, `Forget the key for ${endpoint.url}`).click();
  await expect(page.getByText("Keys in this browser")).toBeHidden();
  await send(page, "And now?");
  await expect.poll(() => endpoint.requests).toHaveLength(4);
  expect(endpoint.requests[3]?.headers.authorization).toBeUndefined();
});

test("a key stays behind when the address changes to another origin", async ({ page, serve }) => {
  const [first, second] = await Promise.all([serve(), serve(["Hi there"])]);
  await page.goto("./");
  await openPicker(page);
  await enter(page, "Base URL", first.url);
  await enter(page, "API key", KEY);
  await enter(page, "Base URL", second.url);
  await expect(field(page, "API key")).toHaveValue("");
  await expect(field(page, "Model id")).toHaveValue("scripted");
  await useModel(page);
  await chat(page, "Hello", "Hi there");
  expect(JSON.stringify(second.traffic)).not.toContain(KEY);
});

test("the picker tells missing CORS headers, a refused header and a stopped server apart", async ({
  page,
  serve,
}) => {
  const [closed, picky] = await Promise.all([
    serve([], { cors: false }),
    serve([], { cors: ["content-type"] }),
  ]);
  await page.goto("./");
  await openPicker(page);
  await enter(page, "Base URL", closed.url);
  await expect(page.getByRole("alert")).toContainText(`OLLAMA_ORIGINS='${new URL(page.url()).origin}'`);
  await enter(page, "Base URL", picky.url);
  await enter(page, "API key", KEY);
  await expect(page.getByRole("alert")).toContainText('do not allow the header "authorization"');
  await picky.close();
  await button(page, "List models").click();
  await expect(page.getByRole("alert")).toContainText("the server is down");
});

test("settings reach the request, and text that is no setting is kept with the reason", async ({
  page,
  serve,
}) => {
  const endpoint = await serve(["First answer", "Second answer"]);
  await openSetupLink(page, { endpoint: endpoint.url });
  await openSettings(page);
  await field(page, "System prompt").pressSequentially("Be brief.");
  await enter(page, "Temperature", "0");
  await enter(page, "Token limit", "1,024");
  await enter(page, "Top-p", "7");
  await enter(page, "Extra request JSON", '{"top_k": 5}');
  await field(page, "Tool choice").selectOption("get_weather");
  await expect(field(page, "Top-p")).toHaveAccessibleDescription(/Not applied.*from 0 to 1/);
  await expect(field(page, "Top-p")).toHaveValue("7");
  await expectAccessible(page);
  await chat(page, "Hello", "First answer");
  const { messages, tools: _, ...fields } = endpoint.requests[0]?.body ?? { messages: [] };
  expect(messages[0]).toEqual({ role: "system", content: "Be brief." });
  expect(fields).toEqual({
    model: "scripted",
    stream: true,
    stream_options: { include_usage: true },
    temperature: 0,
    max_tokens: 1024,
    top_k: 5,
    tool_choice: { type: "function", function: { name: "get_weather" } },
  });

  await enter(page, "Temperature", "");
  await page.getByText("XML template").click();
  await expect(field(page, "Instructions")).toHaveValue(/\{\{tools\}\}/);
  await enter(page, "Instructions", "My own words. {{tools}}");
  await handles(page).xml.check();
  await chat(page, "Again", "Second answer");
  expect(endpoint.requests[1]?.body.messages[0]?.content).toMatch(/My own words.*You must call get_weather/s);
  expect(endpoint.requests[1]?.body).not.toHaveProperty("temperature");
});

test("Strict leaves broken arguments unrepaired", async ({ page, serve }) => {
  const broken = { toolCalls: [{ name: "get_current_time", arguments: "{'city': 'Oslo',}" }] };
  const endpoint = await serve([broken, "Repaired", broken, "Left alone"]);
  const lastResult = () => endpoint.requests.at(-1)?.body.messages.at(-1)?.content;
  await openSetupLink(page, { endpoint: endpoint.url });
  await chat(page, "Time?", "Repaired");
  expect(lastResult()).toContain("Europe/Oslo");
  await openSettings(page);
  await page.getByRole("switch", { name: "Strict" }).check();
  await chat(page, "Time?", "Left alone");
  expect(lastResult()).not.toContain("Europe/Oslo");
});

test("an output schema is checked, and then offered to the model", async ({ page, serve }) => {
  const endpoint = await serve([{ toolCalls: [{ name: "submit_result", input: { result: ["Oslo"] } }] }]);
  await openSetupLink(page, { endpoint: endpoint.url });
  await openSettings(page);
  await page.getByText("Structured output").click();
  await enter(page, "Output schema", '{"type": "array", "items": {"type": "text"}}');
  await expect(field(page, "Output schema")).toHaveAccessibleDescription(/Not applied. items.type must be/);
  await enter(page, "Output schema", '{"type": "array", "items": {"type": "string"}}');
  await expect(button(page, "Remove the schema")).toBeVisible();
  await chat(page, "A city?", "Oslo");
  expect(endpoint.requests[0]?.body.tools?.at(-1)?.function.name).toBe("submit_result");
});

test("an adjustment outlasts a reload, until the user has it forgotten", async ({ page, serve }) => {
  const endpoint = await serve(({ body }, index) =>
    "stream_options" in body ? errorReply(400, "Unknown field stream_options") : `Answer ${index}`,
  );
  await openSetupLink(page, { endpoint: endpoint.url });
  await chat(page, "One", "Answer 1");
  await expect(handles(page).log).toContainText("stream_options is left out.");
  await page.reload();
  await chat(page, "Two", "Answer 2");
  await openSettings(page);
  await button(page, "Forget the adjustments").click();
  await expect(button(page, "Forget the adjustments")).toBeHidden();
  await chat(page, "Three", "Answer 4");
});

test("an endpoint that refuses tools is one click from an answer in XML mode", async ({ page, serve }) => {
  const endpoint = await serve(({ body }) =>
    body.tools ? errorReply(400, "gemma does not support tools") : "Plain answer",
  );
  await openSetupLink(page, { endpoint: endpoint.url });
  await send(page, "Hello");
  await page.getByRole("button", { name: /^Switch to/ }).click();
  await expect(handles(page).log).toContainText("Plain answer");
  await expect(handles(page).xml).toBeChecked();
});

test("a preset outlasts a reload, and applying or deleting it can be undone", async ({ page, serve }) => {
  await openSetupLink(page, { endpoint: (await serve()).url, protocol: "xml" });
  await openSettings(page);
  await field(page, "System prompt").fill("Talk like a pirate.");
  await field(page, "Preset name").fill("Pirate");
  await button(page, "Save preset").click();
  await expect(button(page, "Apply Pirate")).toBeVisible();

  await page.reload();
  await openSettings(page);
  await field(page, "System prompt").fill("Be plain.");
  await handles(page).native.check();
  await button(page, "Apply Pirate").click();
  await expect(field(page, "System prompt")).toHaveValue("Talk like a pirate.");
  await expect(handles(page).xml).toBeChecked();
  await button(page, "Undo").click();
  await expect(field(page, "System prompt")).toHaveValue("Be plain.");

  await button(page, "Delete the preset Pirate").click();
  await expect(button(page, "Apply Pirate")).toBeHidden();
  await button(page, "Undo").click();
  await expect(button(page, "Apply Pirate")).toBeVisible();
});
