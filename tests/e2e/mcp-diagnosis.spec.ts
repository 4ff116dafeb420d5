import type { Page } from "@playwright/test";
import { expect, test } from "../support/browser.ts";
import { ensureChromium } from "../support/chromium.mjs";
import { expectAccessible } from "../support/chat-page.ts";
import { cleanUp, onCleanup } from "../support/cleanup.ts";
import { startHandshakeServer, PLAIN_TOOL } from "../support/handshake-server.ts";
import { serveHttp } from "../support/loopback-http.ts";
import { addServer, button, openTools } from "../support/mcp-page.ts";
import { startModern } from "../support/modern-server.ts";

const HANDSHAKE_HEADERS = ["content-type", "mcp-protocol-version", "mcp-session-id"];
const MODERN_HEADERS = [...HANDSHAKE_HEADERS, "mcp-method", "mcp-name"];

test.afterEach(cleanUp);

async function openPanel(page: Page, site = "./") {
  await page.goto(site);
  await openTools(page);
  return (Name: string, { url }: { url: string }, fields = {}) =>
    addServer(page, { "Server URL": url, Name, ...fields });
}

test("a server that is down is named, and comes up by itself", async ({ page }) => {
  const add = await openPanel(page);
  const stopped = await startModern();
  await stopped.close();
  const card = await add("late", stopped);
  await expect(card).toContainText(`is not reachable at 127.0.0.1:${stopped.port}`);
  await startModern({ port: stopped.port });
  await expect(card).toContainText("Ready");
});

test("each fault in a server's CORS is named, with its fix and a bridge", async ({ page }) => {
  const add = await openPanel(page);
  const bare = await startModern({ cors: false });
  const none = await add("none", bare);
  await expect(none).toContainText("sends no CORS headers");
  await expect(none).toContainText(`Access-Control-Allow-Origin: ${new URL(page.url()).origin}`);
  await expect(none).toContainText(new RegExp(`mcp-proxy.*--streamableHttp ${bare.url}`));
  await expectAccessible(page);

  const version = await add(
    "version",
    await startHandshakeServer({}, { cors: { allow: ["content-type", "mcp-session-id"] } }),
  );
  await expect(version).toContainText("do not allow the header Mcp-Protocol-Version");
  const method = await add("method", await startModern({ cors: { allow: HANDSHAKE_HEADERS } }));
  await expect(method).toContainText("do not allow the header Mcp-Method");
  const own = await add("own", await startModern({ cors: { allow: MODERN_HEADERS } }), {
    Headers: "X-Team: 7",
  });
  await expect(own).toContainText("do not allow the header X-Team");
  const hidden = await add("hidden", await startHandshakeServer({}, { cors: { expose: [] } }));
  await expect(hidden).toContainText("Access-Control-Expose-Headers: Mcp-Session-Id");
});

test("a header that only one call needs is named in that call's result", async ({ page }) => {
  const add = await openPanel(page);
  await add("library", await startModern({ cors: { allow: MODERN_HEADERS } }));
  await button(page, "library/branch").click();
  const form = page.getByRole("group", { name: "Call library/branch by hand" });
  await form.getByLabel("region", { exact: true }).fill("Kent");
  await button(form, "Call").click();
  await expect(form).toContainText("do not allow the header Mcp-Param-Region");
});

test("a missing key, a wrong path and a redirect to another site are told apart", async ({ page }) => {
  const add = await openPanel(page);
  const locked = await serveHttp((request, response) =>
    response.writeHead(request.url === "/mcp" ? 401 : 404).end(),
  );
  await expect(await add("locked", locked)).toContainText("refused access (HTTP 401)");
  await expect(await add("astray", { url: `${locked.origin}/other` })).toContainText(
    "answered HTTP 404 instead of MCP",
  );

  const library = await startModern();
  const moved = await serveHttp((_, response) => response.writeHead(307, { location: library.url }).end());
  await expect(await add("moved", moved, { Headers: "X-Key: secret" })).toContainText(
    "redirects to another site",
  );
  expect(JSON.stringify(library.requests)).not.toContain("secret");
});

test("faults that can be worked around are", async ({ page }) => {
  const add = await openPanel(page);
  const older = await startHandshakeServer({}, { cors: { allow: HANDSHAKE_HEADERS } });
  await expect(await add("older", older)).toContainText("1 tool · 2025-11-25");

  const slashed = await startModern({
    gate: (request, response) =>
      request.url === "/mcp" && Boolean(response.writeHead(307, { location: "/mcp/" }).end()),
  });
  await expect(await add("slashed", slashed)).toContainText("Ready");

  const tools = [PLAIN_TOOL, { name: "untyped", inputSchema: {} }];
  const flawed = await add("flawed", await startHandshakeServer({ "tools/list": () => ({ tools }) }));
  await flawed.getByText("Left out: 1").click();
  await expect(page.getByRole("list", { name: "Left out" })).toContainText(/untyped.*inputSchema\.type/);
});

test("more servers on one origin than the browser has connections all answer", async ({ page }) => {
  const add = await openPanel(page);
  const server = await startHandshakeServer();
  for (let count = 1; count <= 7; count++)
    await expect(await add(`copy-${count}`, server)).toContainText("Ready");
});

test("on a public https site, mixed content and the local-network permission are named", async ({
  playwright,
  launchOptions,
  baseURL,
}) => {
  // Both names lead to loopback, and the site's files reach the browser through a route.
  const args = ["--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
  // The headless shell has no permission to ask for.
  const browser = await playwright.chromium.launch({
    ...launchOptions,
    executablePath: ensureChromium(),
    args,
  });
  const context = await browser.newContext();
  // A part of the page may still be on its way through the route.
  onCleanup(() => context.unrouteAll({ behavior: "ignoreErrors" }).then(() => browser.close()));
  const site = "https://wireloupe.test/";
  await context.route(`${site}**`, async (route) =>
    route.fulfill({
      response: await route.fetch({ url: route.request().url().replace(site, `${baseURL}`) }),
    }),
  );
  const page = await context.newPage();
  const add = await openPanel(page, site);
  const library = await startModern();

  await expect(await add("plain", { url: `http://library.test:${library.port}/mcp` })).toContainText(
    "as mixed content",
  );
  const local = await add("local", library);
  await expect(local).toContainText("needs your permission");
  expect(library.requests).toEqual([]);
  await context.grantPermissions(["local-network-access"]);
  await button(local, "Try again").click();
  await expect(local).toContainText("Ready");
});
