import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { IMAGE_BYTES, IMAGE_COUNT, images } from "./images-files.mjs";
import { launch, ms, ratio, sampleEach, SAMPLES } from "./measure.mjs";
import { connect, launchBrowser, serve, SITE, withPage } from "./page.mjs";

const ORDER = "Look. deltas=10";
/** Storing goes on after the answer shows, and counts. */
const AFTERMATH_MS = 1000;

/** The CPU time of the page's worker while this goes on, by its thread's clock at two marks. */
async function workerCpu(page, work) {
  const browser = page.context().browser();
  const mark = () => page.workers()[0].evaluate(() => void performance.mark("bench"));
  await browser.startTracing(page, { categories: ["blink.user_timing"] });
  await mark();
  await work();
  await sleep(AFTERMATH_MS);
  await mark();
  const { traceEvents } = JSON.parse(await browser.stopTracing());
  const [start, end] = traceEvents.filter(({ name }) => name === "bench");
  return (end.tts - start.tts) / 1000;
}

async function inOurPage(page, site, mock, paths) {
  const box = await connect(page, site, mock);
  const send = async () => {
    await Promise.all([page.waitForResponse("**/chat/completions"), box.press("Enter")]);
    await page.getByRole("button", { name: "Stop", exact: true }).waitFor({ state: "detached" });
  };
  // The first turn loads the code.
  await box.fill(ORDER).then(send);
  await box.fill(ORDER);
  await page.getByLabel("Attach", { exact: true }).click();
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    page.getByText("Images or text files").click(),
  ]);
  await chooser.setFiles(paths);
  await page.getByRole("button", { name: `photo-${paths.length - 1}.png` }).waitFor();
  await sleep(AFTERMATH_MS);
  const first = await workerCpu(page, send);
  await box.fill(ORDER);
  return { first, next: await workerCpu(page, send) };
}

/** A worker that holds the images already. Noise of their size stands in for them. */
async function inBareWorker(page, site, mock) {
  const [worker] = await Promise.all([page.waitForEvent("worker"), page.goto(site)]);
  const messages = await worker.evaluateHandle(
    ([text, count, bytes]) => {
      function noise() {
        const all = new Uint8Array(bytes);
        for (let at = 0; at < bytes; at += 2 ** 16) crypto.getRandomValues(all.subarray(at, at + 2 ** 16));
        return all.toBase64();
      }
      const image = () => ({ type: "image_url", image_url: { url: `data:image/png;base64,${noise()}` } });
      return [{ role: "user", content: [{ type: "text", text }, ...Array.from({ length: count }, image)] }];
    },
    [ORDER, IMAGE_COUNT, IMAGE_BYTES],
  );
  const send = () =>
    messages.evaluate(async (history, url) => {
      await (await fetch(url, { method: "POST", body: JSON.stringify({ messages: history }) })).text();
    }, `${mock}/v1/chat/completions`);
  return { first: await workerCpu(page, send), next: await workerCpu(page, send) };
}

export default async function* imageTurns() {
  const mock = await launch("mock.mjs");
  function* rows(measure, { ours, floor }) {
    const row = { show: ratio, bar: 3, goal: 1.5 };
    yield { ...row, measure, value: ours.first / floor.first, floor: ms(floor.first) };
    yield { ...row, measure: "… the turn after that", value: ours.next / floor.next, floor: ms(floor.next) };
  }
  const samples = Math.min(SAMPLES, 3);

  const inNode = (client) => async () => (await launch("images-client.mjs", client, mock.message)).message;

  yield* rows(
    "The turn on a message with 20 images of 4 MB: library CPU",
    await sampleEach({ ours: inNode("ours"), floor: inNode("floor") }, samples),
  );

  const folder = await mkdtemp(join(tmpdir(), "wireloupe-bench-"));
  const paths = await Promise.all(
    images().map(({ name, buffer }) => writeFile(join(folder, name), buffer).then(() => join(folder, name))),
  );
  const [browser, site, floorSite] = await Promise.all([
    launchBrowser(),
    serve(SITE),
    serve(join(import.meta.dirname, "floor")),
  ]);
  const inPage =
    (work, { url }) =>
    () =>
      withPage(browser, (page) => work(page, url, mock.message, paths));
  yield* rows(
    "The turn on a message with 20 images of 4 MB: the worker's CPU",
    await sampleEach({ ours: inPage(inOurPage, site), floor: inPage(inBareWorker, floorSite) }, samples),
  );
  mock.close();
  await Promise.all([browser.close(), rm(folder, { recursive: true })]);
}
