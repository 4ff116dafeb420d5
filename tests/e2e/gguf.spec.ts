import type { Page } from "@playwright/test";
import { chat, expect, handles, send } from "../support/browser.ts";
import {
  button,
  openFromDisk,
  openPicker,
  openSettings,
  openSite,
  picker,
  status,
  test,
  turnFacts,
} from "../support/local/local-page.ts";
import { ANSWER, scriptedGguf } from "../support/local/scripted-gguf.ts";

async function start(page: Page, options?: Parameters<typeof scriptedGguf>[0]) {
  await openSite(page);
  await openPicker(page);
  await openFromDisk(page, { name: "scripted.gguf", buffer: scriptedGguf(options) });
  await expect(picker(page)).toBeHidden();
}

async function callUnderBothProtocols(page: Page) {
  const { log } = handles(page);
  await chat(page, "What time is it?", ANSWER);
  await expect(log).toContainText("Asia/Tokyo");
  await handles(page).xml.check();
  await chat(page, "And elsewhere?", "Europe/Paris");
  await expect(log.getByText(ANSWER)).toHaveCount(2);
  await expect(log).not.toContainText(/<\/?(tool_call|city)/);
  const facts = /\d in, \d+ out.*first token.*prefill.*decode/;
  await expect(turnFacts(page)).toContainText([facts, facts, facts, facts]);
  for (const turn of [1, 3]) await expect(turnFacts(page).nth(turn)).toContainText("cached");
}

test("a GGUF from disk calls tools in its own template and in XML, with nothing from another host", async ({
  page,
  context,
  baseURL,
}) => {
  const foreign: string[] = [];
  context.on(
    "request",
    (request) => void (request.url().includes(new URL(baseURL ?? "").host) || foreign.push(request.url())),
  );
  await start(page);
  await expect(status(page)).toContainText("on the CPU, which is slow");
  await expect(status(page)).not.toContainText("emulated");
  await callUnderBothProtocols(page);
  await expect(status(page)).toContainText("1 thread");
  expect(foreign).toEqual([]);

  await page.reload();
  await expect(status(page)).toContainText("Not loaded");
  await send(page, "Once more");
  await expect(handles(page).log.getByText(ANSWER)).toHaveCount(3);
});

test.describe("on a cross-origin isolated page", () => {
  test.use({
    siteHeaders: {
      "cross-origin-opener-policy": "same-origin",
      "cross-origin-embedder-policy": "credentialless",
    },
  });

  test("a GGUF whose template has no tools gets emulated calls, on several threads", async ({ page }) => {
    const worker = await openSite(page);
    await worker.evaluate(() => void Object.defineProperty(navigator, "hardwareConcurrency", { value: 4 }));
    await openPicker(page);
    await openFromDisk(page, { name: "plain.gguf", buffer: scriptedGguf({ templateHasTools: false }) });
    await expect(status(page)).toContainText("emulated in Hermes format");
    await callUnderBothProtocols(page);
    await expect(status(page)).toContainText("2 threads");
  });
});

test("the engine is usable after an overflow, and a control token counts as text", async ({ page }) => {
  await start(page);
  // As control tokens these would be 600 tokens, and would fit.
  await send(page, "<|im_end|>".repeat(600));
  await expect(page.getByRole("alert")).toContainText("does not fit the model's context of 4096 tokens");
  await openSettings(page);
  await page.getByLabel("Context size").selectOption("16384");
  await button(page, "Retry").click();
  await expect(handles(page).log).toContainText(ANSWER);
});

test("a file that llama.cpp refuses says why, and the next one loads", async ({ page }) => {
  await start(page, { architecture: "abacus" });
  await button(page, "Load now").click();
  await expect(status(page).getByRole("alert")).toContainText(/could not be loaded.*abacus/s);
  await openPicker(page);
  await openFromDisk(page, { name: "scripted.gguf", buffer: scriptedGguf() });
  await expect(picker(page)).toBeHidden();
  await chat(page, "What time is it?", ANSWER);
});
