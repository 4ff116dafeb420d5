import { setTimeout as sleep } from "node:timers/promises";
import { heaps } from "./browser-use.mjs";
import { launch, ratio } from "./measure.mjs";
import { connect, launchBrowser, serve, SITE, withPage } from "./page.mjs";

const RUNS_PER_CONVERSATION = 20;

export default async function* memory() {
  const [browser, site, mock] = await Promise.all([launchBrowser(), serve(SITE), launch("mock.mjs")]);
  const [before, after] = await withPage(browser, async (page) => {
    const box = await connect(page, site.url, mock.message);
    const button = (name) => page.getByRole("button", { name, exact: true });
    const titles = [];

    const startAnew = () =>
      button("New conversation")
        .click()
        .then(() => sleep(1000));

    async function work(runs, switches) {
      for (let run = 0; run < runs; run++) {
        const text = `Topic ${titles.length} run ${run} deltas=1000`;
        if (run % RUNS_PER_CONVERSATION === 0) {
          if (run > 0) await startAnew();
          titles.push(text);
        }
        await box.fill(text);
        await box.press("Enter");
        await page.getByRole("log").getByText(text).waitFor();
        await button("Stop").waitFor({ state: "detached" });
      }
      for (let index = 0; index < switches; index++) {
        const title = titles[index % titles.length];
        await page.getByRole("navigation").getByText(title).click();
        await page.getByRole("log").getByText(title).waitFor({ state: "attached" });
      }
      await startAnew();
      return heaps(page);
    }
    // The first round loads and compiles the code that the second uses.
    return [await work(60, 15), await work(200, 50)];
  });
  for (const part of ["page", "worker"]) {
    const floor = `${(before[part].heap / 1e6).toFixed(1)} MB`;
    yield {
      measure: `The ${part}'s heap after 200 runs and 50 switches, over before`,
      value: after[part].heap / before[part].heap,
      show: ratio,
      floor,
      bar: 1.25,
      goal: 1.1,
    };
  }
  mock.close();
  await browser.close();
}
