import { answerOf } from "./answer.mjs";
import { ms, ratio, sampleEach } from "./measure.mjs";
import { appearance, importText, launchBrowser, serve, SITE } from "./page.mjs";

const SAMPLES = 15;

export function conversation(name, length) {
  const message = (_, index) =>
    index % 2 === 0
      ? { role: "user", content: index === 0 ? name : `Question ${index}` }
      : { role: "assistant", content: `${answerOf(250).trim()}\n\nAnswer ${index + 1} of ${length}.` };
  return JSON.stringify({ messages: Array.from({ length }, message) });
}

/** A profile that has imported these conversations. */
async function profileWith(browser, site, conversations) {
  const page = await (
    await browser.newContext({
      viewport: { width: 1440, height: 900 },
      locale: "en-US",
      serviceWorkers: "block",
    })
  ).newPage();
  await page.goto(site);
  await importText(page, conversations.join("\n"));
  await page
    .getByRole("log")
    .getByText(/^Answer \d+ of/)
    .first()
    .waitFor({ state: "attached", timeout: 300_000 });
  return page;
}

export default async function* storage() {
  const [browser, site] = await Promise.all([launchBrowser(), serve(SITE)]);

  const opening = async (length) => {
    const page = await profileWith(browser, site.url, [
      conversation("Short", 2),
      conversation("Long", length),
    ]);
    const link = (name) => page.getByRole("navigation").getByText(name, { exact: true });
    return async () => {
      // After a reload the worker has nothing of the long one in memory.
      await link("Short").click();
      await page.getByText("Answer 2 of 2.").first().waitFor();
      await page.reload({ waitUntil: "networkidle" });
      const shown = page.evaluate(appearance, `Answer ${length} of ${length}.`);
      const start = await link("Long").evaluate((element) => [performance.now(), element.click()][0]);
      return { time: (await shown) - start };
    };
  };
  const open = await sampleEach({ small: await opening(200), large: await opening(2000) }, SAMPLES);
  yield {
    measure: "Opening a conversation of 2,000 messages over one of 200",
    value: open.large.time / open.small.time,
    show: ratio,
    floor: ms(open.small.time),
    bar: 2,
    goal: 1.2,
  };

  const starting = async (count) => {
    const page = await profileWith(
      browser,
      site.url,
      Array.from({ length: count }, (_, index) => conversation(`Topic ${index}`, 4)),
    );
    await page.addInitScript(
      `globalThis.shown = Promise.all(["Answer 4 of 4.", "Today"].map(${appearance.toString()}))`,
    );
    return async () => {
      await page.reload();
      return { time: Math.max(...(await page.evaluate("shown"))) };
    };
  };
  const start = await sampleEach({ small: await starting(10), large: await starting(1000) }, SAMPLES);
  yield {
    measure: "Starting with 1,000 conversations over starting with 10",
    value: start.large.time / start.small.time,
    show: ratio,
    floor: ms(start.small.time),
    bar: 1.5,
    goal: 1.1,
  };
  await browser.close();
}
