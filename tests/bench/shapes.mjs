import { traceReply } from "./main-thread.mjs";
import { launch, ms, ratio, sampleEach } from "./measure.mjs";
import { connect, launchBrowser, serve, SITE, withPage } from "./page.mjs";

/** One block that grows for the whole reply. Quadratic work would cost sixteen times as much. */
export default async function* shapes() {
  const [browser, site, mock] = await Promise.all([launchBrowser(), serve(SITE), launch("mock.mjs")]);
  for (const [shape, name] of [
    ["code", "code block"],
    ["table", "table"],
    ["paragraph", "paragraph"],
  ]) {
    const sample = (deltas) => () =>
      withPage(browser, async (page) =>
        traceReply(
          page,
          await connect(page, site.url, mock.message),
          `deltas=${deltas} rate=5000 shape=${shape}`,
        ),
      );
    const { small, large } = await sampleEach({ small: sample(12_500), large: sample(50_000) }, 3);
    yield {
      measure: `One ${name} of 200 kB over one of 50 kB: main-thread CPU`,
      value: large.cpu / small.cpu,
      show: ratio,
      floor: ms(small.cpu),
      bar: 6,
      goal: 4,
    };
  }
  mock.close();
  await browser.close();
}
