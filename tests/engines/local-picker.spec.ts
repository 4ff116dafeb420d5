import type { Page } from "@playwright/test";
import { chat, expect, handles, send } from "../support/browser.ts";
import { expectAccessible } from "../support/chat-page.ts";
import {
  button,
  cachedFiles,
  chatOnCpu,
  openFromDisk,
  openPicker,
  openSite,
  picker,
  status,
  test,
} from "../support/local/local-page.ts";
import { mlcFiles } from "../support/local/model-hub.ts";
import { pretendF16 } from "../support/local/pretend-f16.ts";
import { ANSWER, scriptedGguf } from "../support/local/scripted-gguf.ts";
import { DEFAULT_BUILD, openWithScriptedWebLlm, WITH_WEBGPU } from "../support/local/scripted-web-llm.ts";

test.use(WITH_WEBGPU);

async function downloadGguf(page: Page, address: string) {
  await page.getByLabel("Address of a .gguf file").fill(address);
  await button(page, "Download the file").click();
}

test("without a usable GPU the picker says why, and offers the CPU", async ({ page }) => {
  const worker = await openSite(page);
  async function expectReason(reason: string) {
    await openPicker(page);
    await expect(picker(page)).toContainText(
      `${reason} Run a GGUF model on the CPU, or connect an endpoint.`,
    );
    await expect(picker(page)).toContainText("Inference on the CPU is slow");
    await page.keyboard.press("Escape");
  }
  await expectReason("only imitates a GPU in software, which is far too slow for a model.");
  await worker.evaluate(() => void (navigator.gpu.requestAdapter = () => Promise.resolve(null)));
  await expectReason("found no GPU that it can use.");
  await worker.evaluate(() => void Object.defineProperty(navigator, "gpu", { value: undefined }));
  await expectReason("has no WebGPU.");
});

test("an MLC download starts on request, can be cancelled, resumes and is deleted, all without the engine", async ({
  page,
  hub,
}) => {
  const model = await openWithScriptedWebLlm(page, hub);
  await openPicker(page);
  await expect(picker(page).getByRole("region", { name: "Recommended" })).toContainText(DEFAULT_BUILD);
  await page.getByText(/All \d+ WebGPU models/).click();
  await page.getByLabel("Filter the models").fill("qwen3-4b");
  await expect(picker(page).getByRole("row")).toHaveText([/GPU memory/, /q4f32_1.*2\.25 GB.*4\.54 GB/]);
  await expectAccessible(page, "dialog");
  expect(hub.requests).toEqual([]);

  hub.stalls.set("params_shard_1.bin", 1000);
  await button(page, "Download and use").click();
  await expect(status(page)).toContainText("/ 400 kB");
  await expect.poll(() => cachedFiles(page)).toContainEqual(expect.stringContaining("shard_0"));
  await expect.poll(() => hub.stalls.size).toBe(0);
  await button(page, "Cancel download").click();
  await expect(status(page)).toContainText("200 kB / 400 kB downloaded");

  hub.requests.length = 0;
  await send(page, "Hello");
  await expect(page.getByRole("alert")).toContainText("is not in this browser yet");
  await button(page, "Resume download").click();
  await expect(status(page)).toContainText("Not loaded");
  expect(hub.requests).toEqual([{ name: "params_shard_1.bin" }]);

  await openPicker(page);
  await expect(picker(page).getByRole("listitem", { name: DEFAULT_BUILD })).toContainText("400 kB");
  await button(page, `Delete ${DEFAULT_BUILD}`).click();
  await button(page, "Delete its files").click();
  await expect(picker(page).getByRole("listitem")).toHaveCount(0);
  expect(await cachedFiles(page)).toEqual([]);
  expect(hub.requests).toHaveLength(1);
  expect(model.engineFetches()).toBe(0);
});

test("a GPU with small buffers is offered only what fits, and fetches no weights that do not", async ({
  page,
  hub,
}) => {
  const { worker } = await openWithScriptedWebLlm(page, hub);
  await worker.evaluate(() => {
    Object.defineProperty(GPUSupportedLimits.prototype, "maxStorageBufferBindingSize", { value: 2 ** 29 });
  });
  await openPicker(page);
  await expect(picker(page)).toContainText("buffers of up to 128 MiB");
  await expect(picker(page).getByRole("region", { name: "Recommended" })).toContainText("Qwen3-0.6B");
  await page.getByText(/All \d+ WebGPU models/).click();
  await page.getByLabel("Filter the models").fill("qwen3- q4");
  await expect(picker(page).getByRole("row")).toHaveText([/GPU memory/, /Qwen3-0\.6B/]);

  const tensor = { nbytes: 100 * 2 ** 20, dtype: "float32", format: "f32-to-bf16" };
  Object.assign(hub.files, mlcFiles("library.wasm", [tensor]));
  await page.getByText("Your own MLC model").click();
  await page.getByLabel("Address of the weights").fill(`${hub.url}/me/wide`);
  await page.getByLabel("Address of the model library").fill(`${hub.url}/library.wasm`);
  await button(page, "Add the model").click();
  await expect(picker(page).getByRole("alert")).toContainText("wide needs a GPU buffer of 200 MiB");
  expect(hub.requests.map(({ name }) => name)).toEqual(["mlc-chat-config.json", "tensor-cache.json"]);
});

test("a custom MLC model is added by its addresses, speaks its family's format and can be unloaded", async ({
  page,
  hub,
}) => {
  const model = await openWithScriptedWebLlm(page, hub);
  Object.assign(hub.files, mlcFiles());
  await openPicker(page);
  await page.getByText("Your own MLC model").click();
  await page.getByLabel("Address of the weights").fill(`${hub.url}/me/Llama-3.2-mine`);
  await page.getByLabel("Address of the model library").fill(`${hub.url}/wrong.wasm`);
  await button(page, "Add the model").click();
  await expect(picker(page).getByRole("alert")).toContainText(
    `There is no file at ${hub.url}/wrong.wasm (404)`,
  );
  await page.getByLabel("Address of the model library").fill(`${hub.url}/library.wasm`);
  await button(page, "Add the model").click();
  await expect(status(page)).toContainText("emulated in Llama 3 format");

  await model.reply(
    '{"name": "get_current_time", "parameters": {"city": "Oslo"}}',
    'As JSON: {"name": "Oslo"}',
  );
  await chat(page, "What time is it?", 'As JSON: {"name": "Oslo"}');
  await expect(handles(page).log).toContainText("Europe/Oslo");
  expect((await model.turns())[0]?.context).not.toContain("<think>");
  await button(page, "Unload").click();
  await expect(status(page)).toContainText("Not loaded");
});

test("a GGUF download that is cut resumes at the byte where it broke off, also after a reload", async ({
  page,
  hub,
}) => {
  test.slow();
  hub.files["m.gguf"] = scriptedGguf();
  hub.stalls.set("m.gguf", 100_000);
  await openSite(page);
  await openPicker(page);
  await downloadGguf(page, `${hub.url}/me/repo/blob/main/m.gguf`);
  await expect(status(page)).toContainText("100 kB /");
  hub.cut();
  await expect(status(page).getByRole("alert")).toContainText("The connection broke off");
  await page.reload();
  await button(page, "Resume download").click();
  await chatOnCpu(page, "What time is it?", ANSWER);
  expect(hub.requests.map(({ range }) => range)).toEqual([undefined, "bytes=100000-"]);
});

test("a GGUF that fails on the GPU runs on the CPU, and says why", async ({ page }) => {
  test.slow();
  const worker = await openSite(page);
  await worker.evaluate(pretendF16);
  await openPicker(page);
  await picker(page).getByText("A GGUF model", { exact: true }).click();
  await openFromDisk(page, { name: "scripted.gguf", buffer: scriptedGguf() });
  await expect(status(page)).toContainText("Not loaded");
  await expect(status(page)).not.toContainText(/CPU|GPU/);

  await chatOnCpu(page, "Result:", ANSWER);
  await expect(status(page)).toContainText("Loaded · on the CPU");
  await expect(status(page)).toContainText(
    "failed on the GPU, so it runs on the CPU. The GPU reported an error",
  );
  await status(page).getByText("Details").click();
  await expect(status(page)).toContainText("extension 'f16' is not allowed");
  await expect(button(page, "Try the GPU again")).toBeVisible();
});

test("a 404, a file that is no GGUF and a full disk each get their cause and remedy, and change nothing", async ({
  page,
  hub,
}) => {
  Object.assign(hub.files, { "page.gguf": Buffer.from("<!doctype html>"), "m.gguf": scriptedGguf() });
  const worker = await openSite(page);
  await openPicker(page);
  const alert = picker(page).getByRole("alert");

  await downloadGguf(page, `${hub.url}/missing.gguf`);
  await expect(alert).toContainText(/\(404\).*Check the address/);
  await downloadGguf(page, `${hub.url}/page.gguf`);
  await expect(alert).toContainText(/page.gguf is not a GGUF file.*converted with llama.cpp/);
  await openFromDisk(page, { name: "notes.gguf", buffer: Buffer.from("Dear diary") });
  await expect(alert).toContainText("notes.gguf is not a GGUF file");
  await worker.evaluate(
    () => void (navigator.storage.estimate = () => Promise.resolve({ quota: 9, usage: 9 })),
  );
  await downloadGguf(page, `${hub.url}/m.gguf`);
  await expect(alert).toContainText(/needs 1 MB more.*Delete another model/);

  await expect(page.getByTitle("Choose a model")).toHaveText("No model yet");
  await expect(picker(page).getByRole("listitem")).toHaveCount(0);
  expect(await cachedFiles(page)).toEqual([]);
});
