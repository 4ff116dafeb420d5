import type { Page } from "@playwright/test";
import { mlcSourceOf } from "../../../src/models/local/web-llm/catalog.ts";
import config from "../../engines/playwright.config.ts";
import { openSite } from "./local-page.ts";
import { mlcFiles, type ModelHub } from "./model-hub.ts";
import { defineScript, type Script } from "./tensor-runtime.ts";
import { BYTE_SPELLINGS, CONTROL_TOKENS, END_OF_TURN, TOKENS } from "./vocabulary.ts";

declare const script: Script;

/** What the page recommends for SwiftShader, which has no shader-f16. */
export const DEFAULT_BUILD = "Qwen3-1.7B-q4f32_1-MLC";
export const SMALLER_BUILD = "Qwen3-0.6B-q4f32_1-MLC";

const launchOptions = config.use?.launchOptions;
/** Gives headless Chromium its software adapter. */
export const WITH_WEBGPU = {
  launchOptions: { ...launchOptions, args: [...(launchOptions?.args ?? []), "--enable-unsafe-webgpu"] },
};

/** Opens the built site with web-llm's tensor runtime scripted, and the hub in place of its two hosts. */
export async function openWithScriptedWebLlm(page: Page, hub: ModelHub) {
  for (const modelId of [DEFAULT_BUILD, SMALLER_BUILD]) {
    const { libraryUrl } = mlcSourceOf({ kind: "web-llm", modelId });
    Object.assign(hub.files, mlcFiles(libraryUrl.split("/").at(-1)));
  }

  let engineFetches = 0;
  await page.context().route(/\/assets\/lib-[^/]*\.js$/, async (route) => {
    const response = await route.fetch();
    const code = await response.text();
    if (!code.includes("MLCEngine")) return route.fulfill({ response });
    // The runtime is private. It is the object on which the engine calls this.
    const runtime = /yield ([\w$]+)\.detectGPUDevice\(\)/.exec(code)?.[1];
    if (!runtime) throw new Error("web-llm's bundle has changed: its tensor runtime was not found");
    engineFetches++;
    return route.fulfill({ response, body: `${code}\n;script.install(${runtime});` });
  });

  const worker = await openSite(page);
  const bytes = new Map(BYTE_SPELLINGS.map((spelling, byte) => [spelling, String.fromCharCode(byte)]));
  const tokens = TOKENS.map((token) => Array.from(token, (spelling) => bytes.get(spelling)).join(""));
  await worker.evaluate(defineScript, {
    tokens,
    controlTokens: CONTROL_TOKENS.length,
    endOfTurn: END_OF_TURN,
  });
  await worker.evaluate((origin) => {
    Object.defineProperty(GPUAdapterInfo.prototype, "isFallbackAdapter", { value: false });
    const realFetch = fetch;
    globalThis.fetch = (input, init) =>
      realFetch(typeof input === "string" ? input.replace(/^https:\/\/[^/]+/, origin) : input, init);
  }, hub.url);

  return {
    worker,
    engineFetches: () => engineFetches,
    reply: (...replies: string[]) => worker.evaluate((more) => void script.replies.push(...more), replies),
    turns: () => worker.evaluate(() => script.turns),
    loads: () => worker.evaluate(() => script.loads),
    ownRequests: () => worker.evaluate(() => script.ownRequests),
    replyToOwnRequests: (reply: string) => worker.evaluate((text) => void (script.ownReply = text), reply),
    overfillBuffer: () => worker.evaluate(() => script.overfillBuffer()),
    loseDevice: () => worker.evaluate(() => script.loseDevice()),
    /** Holds every load until the returned function is called. */
    async holdLoads() {
      const gate = await worker.evaluateHandle(() => {
        const held = { open() {} };
        script.loadGate = new Promise((open) => (held.open = open));
        return held;
      });
      return () => gate.evaluate((held) => held.open());
    },
  };
}
