import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, type Page, test } from "@playwright/test";

/** The path of the file that `start` makes the page save. */
export async function downloadedFile(page: Page, start: () => Promise<unknown>): Promise<string> {
  const folder = test.info().project.use.launchOptions?.downloadsPath;
  if (folder) return fileAddedTo(folder, start);
  const [download] = await Promise.all([page.waitForEvent("download"), start()]);
  return download.path();
}

/** Firefox ESR reports a download without an id, so Playwright drops the event, and only the folder tells. */
async function fileAddedTo(folder: string, start: () => Promise<unknown>): Promise<string> {
  const before = readdirSync(folder);
  await start();
  // An empty file holds the name until the finished ".part" replaces it.
  const added = () =>
    readdirSync(folder)
      .filter((name) => !before.includes(name) && !name.endsWith(".part"))
      .map((name) => join(folder, name))
      .filter((path) => statSync(path, { throwIfNoEntry: false })?.size);
  await expect.poll(added).toHaveLength(1);
  return added()[0];
}
