import { createReadStream, existsSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join, resolve } from "node:path";
import { test as base, expect } from "@playwright/test";

export const SITE = resolve(process.env.WIRELOUPE_SITE ?? join(import.meta.dirname, "../../dist/app"));
const FOLDER = "/some/folder/";

const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".json": "application/json",
  ".webmanifest": "application/manifest+json",
  ".svg": "image/svg+xml",
  ".png": "image/png",
  ".wasm": "application/wasm",
};

/** A plain static host that serves the built site from a sub-folder. */
export async function serveSite({ headers = {}, root = SITE } = {}) {
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url, "http://127.0.0.1");
    const file = join(root, pathname.slice(FOLDER.length) || "index.html");
    if (!pathname.startsWith(FOLDER) || !existsSync(file) || !statSync(file).isFile())
      return response.writeHead(404).end();
    response.writeHead(200, {
      "content-type": TYPES[extname(file)] ?? "application/octet-stream",
      ...headers,
    });
    createReadStream(file).pipe(response);
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  return {
    url: `http://127.0.0.1:${server.address().port}${FOLDER}`,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

/** `page.goto("./")` opens the site. A test fails if its page throws. */
export const test = base.extend({
  siteHeaders: [{}, { option: true }],

  baseURL: async ({ siteHeaders }, use) => {
    const site = await serveSite({ headers: siteHeaders });
    await use(site.url);
    site.close();
  },

  page: async ({ page }, use) => {
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.stack ?? error.message));
    await use(page);
    expect(errors).toEqual([]);
  },
});

export { expect };

/** The handles that tests and assistive technology share. */
export function handles(page) {
  const role = (kind, name) => page.getByRole(kind, { name, exact: true });
  return {
    message: role("textbox", "Message"),
    stop: role("button", "Stop"),
    xml: role("radio", "XML"),
    native: role("radio", "Function calling"),
    log: role("log", "Conversation"),
    allow: role("button", "Allow"),
    connect: role("button", "Connect"),
    export: role("button", "Export"),
    snapshot: role("menuitem", "Snapshot"),
    import: page.getByLabel("Import", { exact: true }),
  };
}

/** Opens a setup link, such as `{ endpoint, model, protocol, mcp }`, and accepts it. */
export async function openSetupLink(page, parameters, site = "./") {
  await page.goto(`${site}?${new URLSearchParams({ model: "scripted", ...parameters })}`);
  await handles(page).connect.click();
  await expect(handles(page).connect).toBeHidden();
}

export async function send(page, text) {
  await handles(page).message.fill(text);
  await handles(page).message.press("Enter");
}

/** Sends a message, and waits until the run has ended with the answer shown. */
export async function chat(page, text, answer) {
  await send(page, text);
  await expect(handles(page).log).toContainText(answer);
  await expect(handles(page).stop).toBeHidden();
}
