// What the browser uses, read through its debugging protocol.
import { setTimeout as sleep } from "node:timers/promises";

/** What the page and its worker use after a collection: the scripts' `heap`, and with buffers and the DOM, `all`. */
export async function heaps(page) {
  const session = await page.context().newCDPSession(page);
  const { targetInfos } = await session.send("Target.getTargets");
  const { targetId } = targetInfos.find(({ type }) => type === "worker");
  const { sessionId } = await session.send("Target.attachToTarget", { targetId, flatten: false });
  let id = 0;
  const inWorker = (method) =>
    new Promise((resolve, reject) => {
      session.once("Target.receivedMessageFromTarget", ({ message }) => resolve(JSON.parse(message).result));
      session
        .send("Target.sendMessageToTarget", { sessionId, message: JSON.stringify({ id: ++id, method }) })
        .catch(reject);
    });
  const used = async (send) => {
    for (let round = 0; round < 3; round++) await send("HeapProfiler.collectGarbage").then(() => sleep(200));
    const { usedSize, embedderHeapUsedSize, backingStorageSize } = await send("Runtime.getHeapUsage");
    return { heap: usedSize, all: usedSize + embedderHeapUsedSize + backingStorageSize };
  };
  const sizes = { page: await used((method) => session.send(method)), worker: await used(inWorker) };
  await session.detach();
  return sizes;
}

/** Waits until the browser has come to rest. Gives the CPU time of all its processes so far, in milliseconds. */
export async function cpuOnceIdle(browser) {
  const session = await browser.newBrowserCDPSession();
  const cpu = async () =>
    (await session.send("SystemInfo.getProcessInfo")).processInfo.reduce(
      (sum, it) => sum + it.cpuTime * 1000,
      0,
    );
  let now;
  for (let before = -Infinity; (now = await cpu()) - before > 40; before = now) await sleep(700);
  await session.detach();
  return now;
}
