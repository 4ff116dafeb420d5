import { chromium } from "@playwright/test";
import { join } from "node:path";
import { listen } from "../../dist/lib/cli/command.js";
import { createSite } from "../../dist/lib/cli/serve-site.js";
import { ensureChromium } from "../support/chromium.mjs";

export const SITE = process.env.WIRELOUPE_SITE ?? join(import.meta.dirname, "../../dist/app");

export async function serve(folder) {
  const server = createSite(folder).unref();
  return Object.assign(server, { url: `${await listen(server, { flag: "--port", port: 0 })}/` });
}

export function launchBrowser() {
  return chromium.launch({
    executablePath: ensureChromium(),
    args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
}

/** A page in a profile of its own, closed afterwards. */
export async function withPage(browser, work, options = {}) {
  const context = await browser.newContext({
    viewport: { width: 1440, height: 900 },
    locale: "en-US",
    serviceWorkers: "block",
    ...options,
  });
  context.setDefaultTimeout(300_000);
  try {
    return await work(await context.newPage());
  } finally {
    await context.close();
  }
}

/** Opens the site with the mock as its model. Gives the message box. */
export async function connect(page, site, mock) {
  await page.goto(`${site}?endpoint=${mock}/v1&model=bench`);
  await page.getByRole("button", { name: /^(Connect|连接)$/ }).click();
  return page.getByRole("textbox", { name: /^(Message|消息)$/ });
}

export function importText(page, text) {
  const file = { name: "bench.json", mimeType: "text/plain", buffer: Buffer.from(text) };
  return page.getByLabel("Import", { exact: true }).setInputFiles(file);
}

/** Resolves with the page's clock, a frame after a change brings the text. It reads only what changed. */
export function appearance(text) {
  return new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error(`"${text}" did not appear in five minutes.`)), 300_000);
    const holds = (node) => node.textContent.includes(text);
    const observer = new MutationObserver((records) => {
      const found = records.some((record) =>
        record.type === "characterData" ? holds(record.target) : [...record.addedNodes].some(holds),
      );
      if (!found) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
    });
    observer.observe(document, { subtree: true, childList: true, characterData: true });
  });
}
