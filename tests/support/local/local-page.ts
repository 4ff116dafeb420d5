import type { Page, Worker } from "@playwright/test";
import { test as base, expect, handles, send } from "../browser.ts";
import { type ModelHub, startModelHub } from "./model-hub.ts";

export const test = base.extend<{ hub: ModelHub }>({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  hub: async ({}, use) => {
    const hub = await startModelHub({});
    await use(hub);
    hub.close();
  },
});

/** wllama is real: on a busy machine, compiling it and reading a prompt take a while. */
export const expectPatiently = expect.configure({ timeout: 90_000 });

export async function chatOnCpu(page: Page, text: string, answer: string): Promise<void> {
  await send(page, text);
  await expectPatiently(handles(page).log).toContainText(answer);
  await expectPatiently(handles(page).stop).toBeHidden();
}

export const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
export const picker = (page: Page) => page.getByRole("dialog", { name: "Choose a model" });
export const status = (page: Page) => page.getByRole("region", { name: "Local model" });

export async function openSite(page: Page, url = "./"): Promise<Worker> {
  const started = page.waitForEvent("worker");
  await page.goto(url);
  await expect(handles(page).message).toBeVisible();
  return started;
}

export async function openPicker(page: Page): Promise<void> {
  await page.getByTitle("Choose a model").click();
  await picker(page).getByRole("radio", { name: "In this browser" }).check();
}

export async function openSettings(page: Page): Promise<void> {
  await page.getByRole("tab", { name: "Settings" }).click();
}

export async function openFromDisk(
  page: Page,
  file: string | { name: string; buffer: Buffer },
): Promise<void> {
  const given = typeof file === "string" ? file : { ...file, mimeType: "application/octet-stream" };
  await page.getByLabel("GGUF file from disk").setInputFiles(given);
}

/** A tool with a parameter that admits no value, which neither engine can turn into a grammar. */
export async function addUncompilableTool(page: Page): Promise<void> {
  const parameters = { type: "object", properties: { n: { enum: [] } } };
  await page.getByRole("tab", { name: "Tools" }).click();
  await button(page, "Paste a tool list").click();
  await page
    .getByRole("dialog")
    .getByRole("textbox")
    .fill(JSON.stringify([{ name: "odd", parameters }]));
  await button(page, "Add tools").click();
  await expect(page.getByRole("switch", { name: "odd", exact: true })).toBeChecked();
}

/** The body that the engine was given for a turn, as the inspector shows it. */
export async function requestOfTurn(page: Page, turn: number) {
  await button(page, "Inspect").nth(turn).click();
  await page.getByRole("tab", { name: "Request" }).click();
  await page.getByRole("radio", { name: "JSON" }).check();
  return page.getByRole("complementary", { name: "Side panel" }).locator("pre");
}

/** Each turn's footer: protocol, tokens, times and speeds. */
export const turnFacts = (page: Page) => handles(page).log.locator(".turn-facts");

/** Every address in the site's model caches. */
export function cachedFiles(page: Page): Promise<string[]> {
  return page.evaluate(async () => {
    const lists = await Promise.all(
      (await caches.keys()).map(async (name) => (await caches.open(name)).keys()),
    );
    return lists.flat().map(({ url }) => url);
  });
}
