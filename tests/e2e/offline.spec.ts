import { appendFileSync, cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { chat, expect, handles, openSetupLink, send, serveSite, SITE, test } from "../support/browser.ts";
import { ensureChromium } from "../support/chromium.mjs";
import { cleanUp, onCleanup } from "../support/cleanup.ts";
import { createGate, startEndpoint } from "../support/scripted-endpoint.ts";

test.use({ serviceWorkers: "allow" });
test.afterEach(cleanUp);

const kept = (page, path) =>
  expect.poll(() => page.evaluate(async (url) => Boolean(await caches.match(url)), path)).toBe(true);
const controlled = (page) =>
  expect.poll(() => page.evaluate(() => navigator.serviceWorker.controller?.state)).toBe("activated");

test("after one visit the page opens with its host gone, and can be installed", async ({
  playwright,
  launchOptions,
}) => {
  // Only the whole browser installs pages.
  const browser = await playwright.chromium.launch({ ...launchOptions, executablePath: ensureChromium() });
  onCleanup(() => browser.close());
  const context = await browser.newContext();
  const page = await context.newPage();
  const site = await serveSite();
  await page.goto(site.url);
  await expect(handles(page).message).toBeVisible();
  await controlled(page);
  const { installabilityErrors } = await (
    await context.newCDPSession(page)
  ).send("Page.getInstallabilityErrors");
  expect(installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito")).toEqual([]);

  site.close();
  await page.reload();
  await expect(handles(page).message).toBeVisible();
});

test("after one message every part but the engines works with the host gone", async ({ page }) => {
  const site = await serveSite();
  const endpoint = await startEndpoint(["Online.", "Still here."]);
  await openSetupLink(page, { endpoint: endpoint.url }, site.url);
  await chat(page, "Hello", "Online.");
  await kept(page, "./?whole");
  const urls = await page.evaluate(async () =>
    (await (await caches.open((await caches.keys())[0])).keys()).map(({ url }) => url),
  );
  expect(urls.filter((url) => url.endsWith(".wasm"))).toEqual([]);

  site.close();
  await page.reload();
  await chat(page, "And now?", "Still here.");
  await handles(page).export.click();
  await Promise.all([page.waitForEvent("download"), handles(page).snapshot.click()]);
  await endpoint.close();
});

test("with the host gone, the page can still turn to Chinese", async ({ page }) => {
  const site = await serveSite();
  const endpoint = await startEndpoint(["Online."]);
  await openSetupLink(page, { endpoint: endpoint.url }, site.url);
  await chat(page, "Hello", "Online.");
  await kept(page, "./?whole");

  site.close();
  await page.reload();
  await page.getByRole("button", { name: "Preferences" }).click();
  await page.getByRole("radio", { name: /中文/ }).check();
  await expect(page.getByRole("dialog", { name: "偏好设置" })).toContainText("语言");
  await endpoint.close();
});

test("an update waits behind a run, and a reload brings it", async ({ page }, { outputDir }) => {
  const root = join(outputDir, "site");
  cpSync(SITE, root, { recursive: true });
  const site = await serveSite({ root });
  const gate = createGate();
  const endpoint = await startEndpoint([{ text: ["Before, ", gate, "and after."] }]);
  await openSetupLink(page, { endpoint: endpoint.url }, site.url);
  await controlled(page);
  await send(page, "Go");
  await expect(handles(page).log).toContainText("Before,");

  const script = join(root, "sw.js");
  writeFileSync(script, readFileSync(script, "utf8").replace('"id":"', '"id":"next'));
  appendFileSync(join(root, "index.html"), '<meta name="next-release" />');
  await page.evaluate(async () => {
    await (await navigator.serviceWorker.ready).update();
  });
  await expect
    .poll(() => page.evaluate(async () => (await navigator.serviceWorker.ready).waiting?.state))
    .toBe("installed");
  gate.release();
  await expect(handles(page).log).toContainText("Before, and after.");

  await page.reload();
  await expect(page.locator("meta[name=next-release]")).toBeAttached();
  site.close();
  await endpoint.close();
});
