import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { Page } from "@playwright/test";
import { test as base, expect, handles, openSetupLink } from "./browser.ts";
import { type ScriptedEndpoint, startEndpoint } from "./scripted-endpoint.ts";

/** `endpoint` is a scripted endpoint that the page has not seen; `model` is that endpoint, in use. */
export const test = base.extend<{ endpoint: ScriptedEndpoint; model: ScriptedEndpoint }>({
  endpoint: async ({ page: _page }, use) => {
    const endpoint = await startEndpoint();
    await use(endpoint);
    await endpoint.close();
  },
  model: async ({ page, endpoint }, use) => {
    await openSetupLink(page, { endpoint: endpoint.url });
    await expect(page.getByRole("button", { name: /^scripted/ })).toBeVisible();
    await use(endpoint);
  },
});

export const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

export async function chooseFromMenu(page: Page, menu: ReturnType<Page["locator"]>, item: string) {
  await menu.click();
  await page.getByRole("menuitem", { name: item, exact: true }).click();
}

/** Opens these messages as a conversation, by way of a snapshot. */
export async function importMessages(page: Page, messages: { role: string; content: object[] }[]) {
  const stored = messages.map((message, index) => ({ id: `m${index}`, createdAt: index, ...message }));
  const buffer = Buffer.from(JSON.stringify({ format: "wireloupe", version: 1, messages: stored }));
  await handles(page).import.setInputFiles({ name: "snapshot.json", mimeType: "application/json", buffer });
}

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

/** Every rule of axe. It is loaded once for a document, and describes only what fails: the rest is most of its time. */
export async function expectAccessible(page: Page, within = "html") {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(AXE);
  const violations = await page.evaluate(async (selector) => {
    const results = await window.axe.run(selector, { resultTypes: ["violations"], selectors: false });
    return results.violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
  }, within);
  expect(violations).toEqual([]);
}
