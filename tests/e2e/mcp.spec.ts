import { readFile } from "node:fs/promises";
import type { Page } from "@playwright/test";
import { CONTENT_POLICY } from "../../src/cli/site-headers.ts";
import { chat, expect, handles, openSetupLink, send, test } from "../support/browser.ts";
import { expectAccessible } from "../support/chat-page.ts";
import { cleanUp, onCleanup } from "../support/cleanup.ts";
import { startGuarded } from "../support/guarded-server.ts";
import { addServer, button, chooseAction, openTools, serverCard } from "../support/mcp-page.ts";
import { startEverything } from "../support/mcp-servers.ts";
import { startModern } from "../support/modern-server.ts";
import { type ScriptedEndpoint, startEndpoint } from "../support/scripted-endpoint.ts";

// As a header, the policy binds the worker too.
test.use({ siteHeaders: { "content-security-policy": CONTENT_POLICY } });
test.afterEach(cleanUp);

async function openWithModel(page: Page, link: Record<string, string> = {}) {
  const endpoint = await startEndpoint();
  onCleanup(endpoint.close);
  await openSetupLink(page, { endpoint: endpoint.url, protocol: "native", ...link });
  return endpoint;
}

const offered = ({ requests }: ScriptedEndpoint) =>
  requests.at(-1)?.body.tools?.map((tool) => tool.function.name) ?? [];
const lastSent = ({ requests }: ScriptedEndpoint) => JSON.stringify(requests.at(-1)?.body.messages.slice(1));

/** Has the model call a tool, allows it, does what is asked meanwhile, and gives what the model got back. */
async function runCall(
  page: Page,
  endpoint: ScriptedEndpoint,
  name: string,
  input = {},
  meanwhile = async () => {},
) {
  const answer = `Answer ${endpoint.requests.length}.`;
  endpoint.enqueue({ toolCalls: [{ name, input }] }, answer);
  await send(page, "Go on");
  await handles(page).allow.click();
  await meanwhile();
  await expect(handles(page).log).toContainText(answer);
  await expect(handles(page).stop).toBeHidden();
  return JSON.stringify(
    endpoint.requests.at(-1)?.body.messages.findLast(({ role }) => role === "tool")?.content,
  );
}

test("server-everything: an image, a question, and a restart", async ({ page }) => {
  const everything = await startEverything();
  onCleanup(everything.close);
  const endpoint = await openWithModel(page, { mcp: everything.url });

  expect(await runCall(page, endpoint, "get-tiny-image")).toContain("image/png");
  expect(lastSent(endpoint)).not.toContain("iVBOR");
  await expect(handles(page).log.locator("img[src^='data:image/png']")).toBeVisible();

  const answered = await runCall(page, endpoint, "trigger-elicitation-request", {}, async () => {
    const question = page.getByRole("group", { name: "A question from" });
    await expect(question.locator("strong").first()).toBeInViewport();
    await question.getByRole("textbox").first().fill("Ada");
    await expectAccessible(page);
    await button(question, "Submit").click();
  });
  expect(answered).toContain("Ada");

  await everything.close();
  await expect(page.getByText(`is not reachable at 127.0.0.1:${everything.port}`)).toBeVisible();
  onCleanup((await startEverything({ port: everything.port })).close);
  await expect(page.getByText("is not reachable")).toBeHidden();
  expect(await runCall(page, endpoint, "echo", { message: "again" })).toContain("Echo: again");
});

test("a 2026-07-28 server: aliases, instructions, list changes, questions, progress and Stop", async ({
  page,
}) => {
  const library = await startModern();
  const endpoint = await openWithModel(page);
  const violations = await page.workers()[0]?.evaluateHandle(() => {
    const blocked: string[] = [];
    addEventListener("securitypolicyviolation", ({ blockedURI }) => blocked.push(blockedURI));
    return blocked;
  });
  await openTools(page);
  const card = await addServer(page, { "Server URL": library.url, Name: "library" });
  await expect(card).toContainText("6 tools · 2 resources · 1 prompt · 2026-07-28");
  library.addTool("renew");
  await expect(card).toContainText("7 tools");

  endpoint.enqueue("Hello.");
  await chat(page, "Hi", "Hello.");
  expect(endpoint.requests[0]?.body.messages[0]?.content).toContain("Shelves are numbered from the door.");
  expect(offered(endpoint)).toContain("renew");
  const alias = offered(endpoint).find((name) => name.startsWith("books")) ?? "";
  expect(alias).toMatch(/^[\w-]+$/);
  expect(await runCall(page, endpoint, alias, { title: "Emma" })).toContain("Emma is on shelf 7.");

  const lent = await runCall(page, endpoint, "borrow", {}, async () => {
    await page.getByLabel("reader", { exact: true }).fill("Ada");
    await button(page, "Submit").click();
  });
  expect(lent).toContain("Lent to Ada for 2 weeks.");

  const paid = await runCall(page, endpoint, "pay", {}, async () => {
    await expect(page.getByRole("link", { name: `Open 127.0.0.1:${library.port}` })).toHaveAttribute(
      "href",
      `${library.origin}/till`,
    );
    await button(page, "I have finished there").click();
  });
  expect(paid).toContain("accept");

  endpoint.enqueue({ toolCalls: [{ name: "restock" }] });
  await send(page, "Restock");
  await handles(page).allow.click();
  await expect(handles(page).log).toContainText("Unpacking");
  await handles(page).stop.click();
  await expect.poll(() => library.events).toContain("restock cancelled");

  await button(page, "Look into library").click();
  await page.getByRole("tab", { name: "Traffic" }).click();
  await page.locator("summary:visible", { hasText: "books.find" }).click();
  await expect(page.getByRole("tabpanel")).toContainText("Emma is on shelf 7.");
  expect(await violations?.jsonValue()).toEqual([]);
  await expectAccessible(page);
});

test("a resource, a template and a prompt go into a message", async ({ page }) => {
  const library = await startModern();
  const endpoint = await openWithModel(page, { mcp: library.url });
  const dialog = page.getByRole("dialog");
  async function pick(title: string, action: string, field?: [label: string, value: string]) {
    await button(page, "Attach").click();
    await page.getByRole("menuitem", { name: "MCP resource" }).click();
    await dialog.getByRole("searchbox").fill(title);
    await dialog.getByText(title, { exact: true }).click();
    if (field) {
      await dialog.getByLabel(field[0], { exact: true }).fill(field[1]);
      await button(dialog, "Preview").click();
    }
    await button(dialog, action).click();
    await expect(dialog).toBeHidden();
  }
  await pick("Opening hours", "Add to the draft");
  await pick("Shelf", "Add to the draft", ["number", "4"]);
  await pick("recommend", "Use this prompt", ["genre", "poetry"]);

  endpoint.enqueue("Read.");
  await handles(page).message.press("Enter");
  await expect(handles(page).log).toContainText("Read.");
  for (const text of ["Open from nine to five.", "Shelf 4 holds atlases.", "Recommend me some poetry."])
    expect(lastSent(endpoint)).toContain(text);
});

test.describe("under an opener policy", () => {
  test.use({ siteHeaders: { "cross-origin-opener-policy": "same-origin" } });

  test("a sign-in in a popup lasts over a reload, is refreshed, stays out of the snapshot, and can be ended", async ({
    page,
    context,
  }) => {
    const library = await startGuarded({ asksConsent: true });
    const endpoint = await openWithModel(page);
    await openTools(page);
    const card = await addServer(page, { "Server URL": library.url, Name: "library" });
    const [popup] = await Promise.all([context.waitForEvent("page"), button(card, "Sign in").click()]);
    await popup.getByRole("link", { name: "Approve" }).click();
    await expect(card).toContainText("Ready");

    library.accessTokens.clear();
    await page.reload();
    expect(await runCall(page, endpoint, "count")).toContain("12");
    expect(library.grants).toEqual(["authorization_code", "refresh_token"]);

    await handles(page).export.click();
    const [download] = await Promise.all([page.waitForEvent("download"), handles(page).snapshot.click()]);
    const shared = (await readFile(await download.path(), "utf8")) + JSON.stringify(endpoint.traffic);
    for (const token of [...library.accessTokens, ...library.refreshTokens])
      expect(shared).not.toContain(token?.replace("Bearer ", ""));

    await openTools(page);
    await chooseAction(page, "library", "Sign out");
    await expect(card).toContainText("Needs sign-in");
  });
});

test("a token and headers are sent, and do not follow the server to another address", async ({ page }) => {
  const [first, second] = [await startModern(), await startModern()];
  await page.goto("./");
  await openTools(page);
  const card = await addServer(page, {
    "Server URL": first.url,
    Name: "library",
    "Bearer token": "secret-token",
    Headers: "X-Team: secret-team",
  });
  await expect(card).toContainText("Ready");
  expect(first.requests[0]?.headers).toMatchObject({
    authorization: "Bearer secret-token",
    "x-team": "secret-team",
  });

  await chooseAction(page, "library", "Edit");
  await expect(page.getByLabel("Bearer token")).toHaveValue("secret-token");
  await expectAccessible(page);
  await page.getByLabel("Server URL").fill(second.url);
  await button(page.getByRole("dialog"), "Save").click();
  await expect(card).toContainText(`${second.port}`);
  await expect(card).toContainText("Ready");
  expect(JSON.stringify(second.requests)).not.toContain("secret");

  await card.getByRole("switch").uncheck();
  await expect(card).toContainText("Off");
  await chooseAction(page, "library", "Remove");
  await expect(card).toBeHidden();
  await button(page, "Undo").click();
  await expect(card).toContainText("Off");
});

test("a token lasts over a reload only if the user says so", async ({ page }) => {
  const library = await startModern();
  await page.goto("./");
  await openTools(page);
  const card = await addServer(page, { "Server URL": library.url, Name: "library", "Bearer token": "hush" });
  async function reloadAndEdit() {
    await expect(card).toContainText("Ready");
    await page.reload();
    await openTools(page);
    await chooseAction(page, "library", "Edit");
  }
  await reloadAndEdit();
  await expect(page.getByLabel("Bearer token")).toHaveValue("");

  await page.getByLabel("Bearer token").fill("hush");
  await page.getByRole("switch", { name: "Remember on this device" }).check();
  await button(page.getByRole("dialog"), "Save").click();
  await expect(page.getByRole("dialog")).toBeHidden();
  await reloadAndEdit();
  await expect(page.getByLabel("Bearer token")).toHaveValue("hush");
});

test("a pasted config is shown first, asks for its placeholders, and grants nothing", async ({ page }) => {
  const library = await startModern();
  const endpoint = await openWithModel(page);
  await openTools(page);
  await button(page, "Paste config").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByRole("textbox", { name: "Config" }).fill('{\n"mcpServers": {{');
  await expect(dialog.getByRole("alert")).toContainText("line 2");
  await dialog.getByRole("textbox", { name: "Config" }).fill(`{"mcpServers": {
    // From Cline.
    "library": { "url": "${library.url}", "headers": { "X-Key": "\${env:KEY}" }, "autoApprove": ["count"] },
    "notes": { "command": "uv", "args": ["run", "my notes.py"], "disabled": true },
  }}`);
  await dialog.getByLabel("env:KEY").fill("filled");
  await expectAccessible(page);
  expect(library.requests).toEqual([]);
  await button(dialog, "Add 2 servers").click();

  await expect(serverCard(page, "library")).toContainText("Ready");
  expect(library.requests[0]?.headers["x-key"]).toBe("filled");
  expect(await runCall(page, endpoint, "count")).toContain("12");
  await button(page, "Look into notes").click();
  await page.getByRole("tab", { name: "About" }).click();
  await expect(page.getByRole("tabpanel")).toContainText(
    /npx -y mcp-proxy\S+ --host 127\.0\.0\.1 .* -- uv run 'my notes\.py'/,
  );
});
