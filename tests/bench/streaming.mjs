import { join } from "node:path";
import { traceReply } from "./main-thread.mjs";
import { ms, ratio, sampleEach } from "./measure.mjs";
import { connect, launchBrowser, serve, SITE, withPage } from "./page.mjs";
import { startMockWithPeer } from "./peer-page.mjs";

const CASES = [
  {
    name: "5,000 deltas at 1,000 a second",
    order: "deltas=5000 rate=1000",
    cpu: { bar: 2.5, goal: 1.5 },
    task: { bar: 50, goal: 16 },
  },
  {
    name: "50,000 deltas at once",
    order: "deltas=50000",
    cpu: { bar: 10, goal: 3 },
    task: { bar: 100, goal: 50 },
  },
];

export default async function* streaming() {
  const [browser, site, floorSite, mock] = await Promise.all([
    launchBrowser(),
    serve(SITE),
    serve(join(import.meta.dirname, "floor")),
    startMockWithPeer(),
  ]);
  const plain = (url) => async (page) => (await page.goto(url), page.locator("textarea").first());

  for (const { name, order, cpu, task } of CASES) {
    const sample = (open) => () =>
      withPage(browser, async (page) => traceReply(page, await open(page), order));
    const { ours, floor, peer } = await sampleEach({
      ours: sample((page) => connect(page, site.url, mock.url)),
      floor: sample(plain(`${floorSite.url}?mock=${mock.url}`)),
      peer: sample(plain(mock.url)),
    });
    yield {
      ...cpu,
      measure: `${name}: main-thread CPU`,
      value: ours.cpu / floor.cpu,
      show: ratio,
      floor: ms(floor.cpu),
      peer: `llama.cpp ${ratio(peer.cpu / floor.cpu)}`,
    };
    yield {
      ...task,
      measure: "… the longest task",
      value: ours.longest,
      show: ms,
      floor: ms(floor.longest),
      peer: `llama.cpp ${ms(peer.longest)}`,
    };
  }
  await Promise.all([browser.close(), mock.close()]);
}
