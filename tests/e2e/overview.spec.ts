import type { Page } from "@playwright/test";
import { agentLog } from "../support/agent-log.ts";
import { expect, handles, send } from "../support/browser.ts";
import { button, expectAccessible, test } from "../support/chat-page.ts";
import { createGate } from "../support/scripted-endpoint.ts";

const table = (page: Page) => page.getByRole("grid", { name: "Turns of the run" });
const panel = (page: Page) => page.getByRole("complementary", { name: "Side panel" });
const marked = (page: Page) => page.locator(".reveal-mark + *");

async function importLongRun(page: Page) {
  const log = agentLog(60, (turn) => {
    if (turn.number !== 24) return;
    turn.call.input = { file: "src/part-24.ts" };
    turn.result = `${"a line of the trace\n".repeat(80)}TypeError: path is undefined`;
  });
  await page.goto("./");
  await handles(page).import.setInputFiles({
    name: "run.har",
    mimeType: "application/json",
    buffer: Buffer.from(log),
  });
  await expect(handles(page).log).toContainText("The project is tidy.");
}

test("the keyboard leads from the overview to the bad call, its findings and its place in the chat", async ({
  page,
}) => {
  await importLongRun(page);
  await expect(page.getByRole("img", { name: "Has a failed turn" })).toBeVisible();
  await button(page, "All turns at a glance").click();
  await expect(table(page)).toBeFocused();
  await expect(table(page)).toHaveAttribute("aria-rowcount", "61");
  await expect(table(page)).not.toContainText("part-59");
  await expect(panel(page)).toBeHidden();

  await page.keyboard.press("n");
  await expect(table(page).getByRole("row", { selected: true })).toContainText("Bad call");
  await expect(panel(page)).toContainText("Turn 24 of 60");
  await expect(panel(page)).toContainText("The tool read_file has no parameter file");
  await expectAccessible(page);
  await page.keyboard.press("End");
  await expect(panel(page)).toContainText("Turn 60 of 60");
  await expect(table(page).getByRole("row", { selected: true })).toBeInViewport();

  await page.keyboard.press("/");
  await page.keyboard.type("typeerror");
  await expect(page.getByRole("region", { name: "Totals" })).toContainText("1 / 60");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("c");
  await expect(marked(page)).toContainText("src/part-24.ts");
  await expect(marked(page)).toBeInViewport();
});

test("a search opens at its hit, and the chat goes on from there to its end", async ({ page }) => {
  await importLongRun(page);
  await button(page, "New conversation").click();
  await page.getByRole("searchbox", { name: "Search", exact: true }).fill("path is undefined");
  await page.getByRole("link", { name: /TypeError/ }).click();
  await expect(marked(page)).toContainText("src/part-24.ts");
  const wordInSight = () =>
    page.evaluate(() => {
      const [range] = CSS.highlights.get("revealed") ?? [];
      if (!(range instanceof Range)) return undefined;
      const { x, y } = range.getBoundingClientRect();
      return document.elementFromPoint(x + 2, y + 2)?.contains(range.startContainer) && range.toString();
    });
  await expect.poll(wordInSight).toBe("path is undefined");
  await expect(handles(page).log.getByRole("article")).toHaveCount(21);

  await button(page, "Show later (51 more)").click();
  await expect(handles(page).log).toContainText("The project is tidy.");
  await expect(handles(page).log.getByRole("article")).toHaveCount(47);
  await button(page, "Jump to the end").click();
  await expect(page.getByText("The project is tidy.").first()).toBeInViewport();
  await expect(marked(page)).toHaveCount(0);
});

test("the overview grows with a run", async ({ page, model }) => {
  const gate = createGate();
  model.enqueue(
    { toolCalls: [{ name: "get_current_time", input: { city: "Oslo" } }] },
    { text: [gate, "Noon."] },
  );
  await send(page, "Time?");
  await button(page, "Overview").click();
  await expect(table(page)).toContainText("get_current_time city: Oslo");
  gate.release();
  await expect(table(page).getByRole("row").last()).toContainText("Noon.");
});
