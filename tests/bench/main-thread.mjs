import { setTimeout as sleep } from "node:timers/promises";
import { LAST_WORD } from "./answer.mjs";
import { appearance } from "./page.mjs";

/** Work that a page puts off until the reply has ended still counts. */
const AFTERMATH_MS = 1000;

/** Sends an order to the mock, and traces the page's main thread until the answer is shown. In thread CPU time. */
export async function traceReply(page, box, order) {
  const browser = page.context().browser();
  await box.fill(order);
  await sleep(500);
  await browser.startTracing(page, { categories: ["toplevel", "blink.user_timing"] });
  await page.evaluate(() => performance.mark("bench"));
  await Promise.all([page.evaluate(appearance, LAST_WORD), box.press("Enter")]);
  await sleep(AFTERMATH_MS);

  const { traceEvents } = JSON.parse(await browser.stopTracing());
  const { pid, tid } = traceEvents.find(({ name }) => name === "bench");
  const tasks = traceEvents
    .filter(
      (event) => event.pid === pid && event.tid === tid && event.name === "ThreadControllerImpl::RunTask",
    )
    .map(({ tdur = 0 }) => tdur / 1000);
  return {
    cpu: tasks.reduce((sum, time) => sum + time),
    longest: tasks.reduce((most, time) => Math.max(most, time)),
  };
}
