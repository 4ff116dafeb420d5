import { openAgentConversation, runAgent, startAgentModel } from "./agent.mjs";
import { cpuOnceIdle } from "./browser-use.mjs";
import { ms, ratio, sampleEach } from "./measure.mjs";
import { connect, importText, launchBrowser, serve, SITE, withPage } from "./page.mjs";
import { conversation } from "./storage.mjs";

const TURNS = 20;

export default async function* search() {
  const [browser, site, model] = await Promise.all([launchBrowser(), serve(SITE), startAgentModel()]);
  const { empty, filled } = await withPage(browser, async (page) => {
    await connect(page, site.url, model);
    const topics = Array.from({ length: 1000 }, (_, index) => conversation(`Topic ${index}`, 4));
    await importText(page, topics.join("\n"));
    await page.getByText("Added 1000 conversations").waitFor();

    let runs = 0;
    const running = (query, listed) => async () => {
      await openAgentConversation(page, `Run ${++runs}`);
      await page.getByRole("searchbox", { name: "Search" }).fill(query);
      await page.getByRole("navigation").getByText(listed, { exact: true }).waitFor();
      const before = await cpuOnceIdle(browser);
      await runAgent(page, TURNS);
      return { cpu: (await cpuOnceIdle(browser)) - before };
    };
    // The first run loads and compiles the code. Few match the query, so no conversation can be skipped.
    await running("", "Run 1")();
    return sampleEach({ empty: running("", "Run 1"), filled: running("topic 500", "Topic 500") });
  });
  yield {
    measure: "A run with text in the search box and 1,000 conversations, over one with it empty: CPU",
    value: filled.cpu / empty.cpu,
    show: ratio,
    floor: ms(empty.cpu),
    bar: 1.3,
    goal: 1.05,
  };
  await browser.close();
}
