import type { Page } from "@playwright/test";
import { readFileSync } from "node:fs";
import { chat, expect, handles, openSetupLink } from "../support/browser.ts";
import { button, expectAccessible, test } from "../support/chat-page.ts";
import { errorReply } from "../support/scripted-endpoint.ts";
import { signatureFor, STRICT_PROVIDERS } from "../support/strict-provider.ts";

const TIME_CALL = { toolCalls: [{ name: "get_current_time", input: { city: "Oslo" } }] };
const inspector = (page: Page) => page.locator(".inspector");
const tab = (page: Page, name: string) => page.getByRole("tab", { name, exact: true }).click();
const apiField = (within) => within.getByLabel("API", { exact: true });

/** With signed reasoning, unless the API's provider would refuse the request. */
const signed =
  (reply) =>
  ({ path, body }) => {
    const refusal = STRICT_PROVIDERS[path](body);
    return refusal
      ? errorReply(400, refusal)
      : { reasoning: "A clock will do.", signature: signatureFor(body), ...reply };
  };

for (const [api, label, signatureField] of [
  ["responses", "Responses", "encrypted_content"],
  ["messages", "Messages", "signature"],
]) {
  test(`a link sets up ${label}, and the inspector shows all of a turn`, async ({
    page,
    endpoint,
    context,
  }) => {
    await context.grantPermissions(["clipboard-read", "clipboard-write"]);
    await openSetupLink(page, { endpoint: endpoint.url, api });
    endpoint.enqueue(
      signed(TIME_CALL),
      signed({ text: ["It is ", "noon."], usage: { input: 400, output: 7, cached: 256 } }),
    );
    await chat(page, "Time in Oslo?", "noon");
    await page.reload();
    const panel = inspector(page);

    await expect(panel).toContainText(`scripted · Function calling · ${label}`);
    for (const shown of ["Calls get_current_time", "A clock will do.", "Europe/Oslo"])
      await expect(panel).toContainText(shown);
    await panel.getByRole("radio", { name: "Changes" }).check();
    await expect(panel).toContainText("1 of 3 messages");
    await button(page, "Copy as curl").click();
    await expect
      .poll(() => page.evaluate(() => navigator.clipboard.readText()))
      .toContain(`${endpoint.url}/${api}'`);

    await tab(page, "Response");
    await panel.getByRole("searchbox").fill("is noon");
    await expect(panel.locator('[data-meaning="text"]')).toHaveText(["textIt is ", "textnoon."]);
    await tab(page, "Cost");
    await expect(panel.getByRole("heading", { name: "This request: 400 tokens" })).toBeVisible();
    await expect(panel.getByRole("row", { name: "of which cached" })).toContainText("256");
    await expectAccessible(page);

    // The reasoning survives the reload, and a snapshot.
    await handles(page).export.click();
    const [download] = await Promise.all([page.waitForEvent("download"), handles(page).snapshot.click()]);
    const buffer = readFileSync(await download.path());
    await handles(page).import.setInputFiles({ name: "copy.json", mimeType: "application/json", buffer });
    await expect(page.getByRole("navigation").getByText("Time in Oslo?")).toHaveCount(2);
    endpoint.enqueue(signed({ text: "Certain." }));
    await chat(page, "Sure?", "Certain.");
    expect(JSON.stringify(endpoint.requests[2].body).split(`"${signatureField}":`)).toHaveLength(3);
  });
}

test("the API and the effort change in mid-conversation, and the lost reasoning is reported", async ({
  page,
  endpoint,
}) => {
  await openSetupLink(page, { endpoint: endpoint.url, api: "responses" });
  endpoint.enqueue(signed(TIME_CALL), ...["One.", "Two.", "Three."].map((text) => signed({ text })));
  await chat(page, "Time in Oslo?", "One.");

  await tab(page, "Settings");
  await apiField(page).selectOption("Messages");
  await page.getByLabel("Reasoning effort").selectOption("high");
  await expectAccessible(page);
  await chat(page, "And now?", "Two.");
  await expect(handles(page).log).toContainText("Earlier reasoning was left out");
  expect(endpoint.requests[2].body.output_config).toEqual({ effort: "high" });

  await page.reload();
  await tab(page, "Settings");
  await expect(apiField(page)).toHaveValue("messages");
  await apiField(page).selectOption("Chat Completions");
  await handles(page).xml.check();
  await chat(page, "And now?", "Three.");
  expect(endpoint.requests.map(({ path }) => path.slice(4))).toEqual([
    "responses",
    "responses",
    "messages",
    "chat/completions",
  ]);
});

test("a provider's preset starts on its own API, and the form keeps the user's choice", async ({
  page,
  model,
}) => {
  await page.getByRole("button", { name: /^scripted/ }).click();
  const dialog = page.getByRole("dialog");
  await expect(apiField(dialog)).toHaveValue("chat-completions");
  for (const [provider, api] of [
    ["OpenAI", "responses"],
    ["Anthropic", "messages"],
    ["Groq", "chat-completions"],
  ]) {
    await dialog.getByRole("button", { name: provider, exact: true }).click();
    await expect(apiField(dialog)).toHaveValue(api);
  }
  await dialog.getByLabel("Base URL").fill(`${model.url}/responses`);
  await expect(apiField(dialog)).toHaveValue("responses");
  await apiField(dialog).selectOption("Messages");
  await dialog.getByLabel("Base URL").fill(model.url);
  await dialog.getByLabel("Model id").fill("scripted");
  await button(page, "Use this model").click();
  await expect(dialog).toBeHidden();
  model.enqueue("Hello.");
  await chat(page, "Hi", "Hello.");
  expect(model.requests[0].path).toBe("/v1/messages");
});

test("a link with an unknown API is refused before anything is asked", async ({ page, endpoint }) => {
  await page.goto(`./?endpoint=${endpoint.url}&model=scripted&api=gemini`);
  await expect(page.getByRole("alert")).toContainText('no API named "gemini"');
  await expect(handles(page).connect).toBeHidden();
});
