import type { Page } from "@playwright/test";
import { SITE_HEADERS } from "../../src/cli/site-headers.ts";
import { handles, send, serveSite } from "../support/browser.ts";
import {
  addUncompilableTool,
  button,
  chatOnCpu as chat,
  expectPatiently as expect,
  requestOfTurn,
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

test.slow();

/** The scripted model answers this at once, as it would a tool's result. */
const ANSWER_NOW = "Result:";

async function offerNoTools(page: Page) {
  await openSettings(page);
  await page.getByLabel("Tool choice").selectOption("none");
}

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
  const requested: string[] = [];
  context.on("request", (request) => requested.push(request.url()));
  await start(page);
  await expect(status(page)).toContainText("on the CPU, which is slow");
  await expect(status(page)).toContainText("found no GPU that it can use");
  await expect(status(page)).not.toContainText("emulated");
  await callUnderBothProtocols(page);
  await expect(status(page)).toContainText("1 thread");
  expect(requested).toContainEqual(expect.stringMatching(/wllama.*\.wasm$/));
  expect([...new Set(requested.map((url) => new URL(url).origin))]).toEqual([new URL(baseURL ?? "").origin]);
});

for (const protocol of ["native", "xml"] as const) {
  test(`${protocol}: the system prompt and the tools are read while the user types`, async ({ page }) => {
    await start(page);
    await handles(page)[protocol].check();
    await expect(status(page)).toContainText("Not loaded");
    // Noted as they come, since the scripted model reads too quickly for a poll to see.
    const hasRead = await status(page).evaluateHandle((line) => ({
      done: new Promise<void>((resolve) => {
        let isReading = false;
        new MutationObserver(() => {
          if (line.textContent.includes("Reading the prompt")) isReading = true;
          else if (isReading) resolve();
        }).observe(line, { subtree: true, childList: true, characterData: true });
      }),
    }));
    await handles(page).message.fill("Res");
    await hasRead.evaluate(({ done }) => done);
    await expect(turnFacts(page)).toHaveCount(0);

    await chat(page, ANSWER_NOW, ANSWER);
    const facts = (await turnFacts(page).innerText()).replaceAll(",", "");
    const [input = NaN, cached = NaN] = [/(\d+) in/, /(\d+) cached/].map((it) => Number(it.exec(facts)?.[1]));
    expect(cached / input).toBeGreaterThan(0.7);
  });
}

test("a GGUF whose template has no tools gets emulated calls, held by a grammar", async ({ page }) => {
  await start(page, { templateHasTools: false });
  await expect(status(page)).toContainText("emulated in Hermes format");
  await callUnderBothProtocols(page);
  await expect(await requestOfTurn(page, 0)).toContainText(/<tools>.*"grammar":"root ::=/);
});

test("a schema that llama.cpp cannot compile falls back to emulated calls, with a notice", async ({
  page,
}) => {
  await start(page);
  await addUncompilableTool(page);
  await chat(page, "What time is it?", ANSWER);
  await expect(handles(page).log).toContainText("Asia/Tokyo");
  await expect(handles(page).log).toContainText("this reply is not constrained");
});

test.describe("with the service worker", () => {
  test.use({ serviceWorkers: "allow" });

  test("a stored model chats after a reload with the site's host gone", async ({ page }) => {
    const site = await serveSite();
    await openSite(page, site.url);
    await expect.poll(() => page.evaluate(() => navigator.serviceWorker.controller?.state)).toBe("activated");
    await openPicker(page);
    await openFromDisk(page, { name: "scripted.gguf", buffer: scriptedGguf() });
    await offerNoTools(page);
    await chat(page, ANSWER_NOW, ANSWER);
    await expect.poll(() => page.evaluate(async () => Boolean(await caches.match("./?whole")))).toBe(true);

    site.close();
    await page.reload();
    await expect(status(page)).toContainText("Not loaded");
    await send(page, ANSWER_NOW);
    await expect(handles(page).log.getByText(ANSWER)).toHaveCount(2);
  });
});

test.describe("on a cross-origin isolated page", () => {
  test.use({ siteHeaders: SITE_HEADERS });

  test("the engine runs on several threads", async ({ page }) => {
    const worker = await openSite(page);
    await worker.evaluate(() => void Object.defineProperty(navigator, "hardwareConcurrency", { value: 4 }));
    await openPicker(page);
    await openFromDisk(page, { name: "scripted.gguf", buffer: scriptedGguf() });
    await offerNoTools(page);
    await button(page, "Load now").click();
    await expect(status(page)).toContainText("2 threads");
    await chat(page, ANSWER_NOW, ANSWER);
  });
});

test("the engine is usable after Stop", async ({ page }) => {
  await start(page);
  await offerNoTools(page);
  await page.getByLabel("Context size").selectOption("32768");
  await send(page, "Go on for ever");
  await expect(handles(page).log).toContainText("and on and on");
  await handles(page).stop.click();
  await expect(handles(page).stop).toBeHidden();
  await chat(page, ANSWER_NOW, ANSWER);
});

test("a control token counts as text, and a larger context cures the overflow", async ({ page }) => {
  await start(page);
  await offerNoTools(page);
  await page.getByLabel("Context size").selectOption("1024");
  // As control tokens these would fit.
  await send(page, ANSWER_NOW + "<|im_end|>".repeat(100));
  await expect(page.getByRole("alert")).toContainText("does not fit the model's context of 1024 tokens");
  await page.getByLabel("Context size").selectOption("2048");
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
