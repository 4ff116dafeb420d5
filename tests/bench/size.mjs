import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { connect, launchBrowser, serve, SITE, withPage } from "./page.mjs";
import { startMockWithPeer } from "./peer-page.mjs";

const IDLE_MS = 2000;
const kB = (bytes) => `${Math.round(bytes / 1000).toLocaleString("en")} kB`;
const gzipped = (bodies) => bodies.reduce((sum, body) => sum + gzipSync(body).length, 0);

export default async function* size() {
  const [browser, mock] = await Promise.all([launchBrowser(), startMockWithPeer()]);

  // Counted at the server, which also sees what the two workers fetch.
  async function fetchedBy(visit, locale) {
    const site = await serve(SITE);
    const paths = new Set();
    site.on("request", ({ url }) => paths.add(new URL(url, site.url).pathname.slice(1) || "index.html"));
    await withPage(browser, (page) => visit(page, site.url).then(() => sleep(IDLE_MS)), {
      serviceWorkers: "allow",
      locale,
    });
    return gzipped([...paths].map((path) => readFileSync(join(SITE, path))));
  }

  const peer = await withPage(browser, async (page) => {
    const bodies = [];
    page.on(
      "response",
      (response) => response.request().resourceType() !== "fetch" && bodies.push(response.body()),
    );
    await page.goto(mock.url, { waitUntil: "networkidle" });
    return gzipped(await Promise.all(bodies));
  });
  const row = { show: kB, bar: 100_000, goal: 80_000 };
  const open = (page, url) => page.goto(url);
  const link = async (page, url) => (await connect(page, url, mock.url)).fill("Hello");
  yield {
    ...row,
    measure: "Fetched before the first message, gzip",
    value: await fetchedBy(open, "en-US"),
    peer: `llama.cpp ${kB(peer)}`,
  };
  yield { ...row, measure: "… through a setup link", value: await fetchedBy(link, "en-US") };
  yield { ...row, measure: "… in Chinese", value: await fetchedBy(open, "zh-CN") };
  yield { ...row, measure: "… in Chinese, through a setup link", value: await fetchedBy(link, "zh-CN") };
  await Promise.all([browser.close(), mock.close()]);
}
