import { readFile } from "node:fs/promises";
import { expect, test } from "../support/browser.ts";
import { expectAccessible } from "../support/chat-page.ts";
import { cleanUp } from "../support/cleanup.ts";
import { PLAIN_TOOL, startHandshakeServer } from "../support/handshake-server.ts";
import { button, chooseAction } from "../support/mcp-page.ts";

test.afterEach(cleanUp);

test("from the first screen's door: audit, a call, its traffic, a change and a suite", async ({ page }) => {
  const token = "t0ken-of-the-l1brary";
  let description: string | undefined;
  const server = await startHandshakeServer({
    "tools/list": () => ({ tools: [{ ...PLAIN_TOOL, description }] }),
    "tools/call": () => ({ content: [{ type: "text", text: `Rung for ${token}` }] }),
  });
  const panel = page.getByRole("tabpanel");
  const open = (name: string) => page.getByRole("tab", { name }).click();

  await page.goto("./");
  await page.getByRole("button", { name: "Test an MCP server" }).click();
  const fields = { "Server URL": server.url, Name: "library", "Bearer token": token };
  for (const [label, value] of Object.entries(fields))
    await page.getByLabel(label, { exact: true }).fill(value);
  await button(page, "Add").click();

  await expect(panel).toContainText(/Its tools add ~\d+ tokens/);
  await panel.locator("summary", { hasText: "1 finding" }).click();
  await button(panel, "Call").click();
  await expect(panel).toContainText("Rung for");
  await expectAccessible(page);
  await open("Audit (1)");
  await expect(panel).toContainText("missing-description");

  await open("Traffic");
  await panel.getByRole("searchbox").fill("rung");
  await expect(panel.locator("summary:visible")).toHaveText([/tools\/call\s*act\s*[\d.]+ m?s\s*result/]);
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Download all").click()]);
  const saved = await readFile(await download.path(), "utf8");
  expect(saved).toContain("Rung for •");
  expect(saved).not.toContain(token);

  description = "Rings the bell at the front desk, so that a librarian comes.";
  await chooseAction(page, "library", "Start a new session");
  await open("Changes (1)");
  await page.reload();
  await button(page, "Servers").click();
  await open("Changes (1)");
  await expect(panel.locator("[data-kind=added]")).toHaveText(description);
  await open("Audit");
  await expect(panel).toContainText("found nothing wrong");

  await open("Tools");
  await button(page, "Build its suite").click();
  await expect(page.getByRole("tab", { name: "Cases", selected: true })).toBeVisible();
  await button(page, "Servers").click();
  await expect(panel).toContainText("Test cases cover 0 of 1 tools.");
});
