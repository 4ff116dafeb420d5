import { join } from "node:path";
import { chromium, expect, test as base } from "@playwright/test";
import { handles, send } from "../support/browser.ts";
import {
  button,
  openFromDisk,
  openPicker,
  openSettings,
  openSite,
  picker,
  status,
  turnFacts,
} from "../support/local/local-page.ts";

/** A file to run on the CPU, in place of the default model on the GPU. */
const { GGUF } = process.env;
const PROFILE = join(import.meta.dirname, "../../.cache/model-profile");

// A private window has too little storage for a model, and would download it on every run.
const test = base.extend({
  context: async ({ launchOptions, headless }, use) => {
    const context = await chromium.launchPersistentContext(PROFILE, { ...launchOptions, headless });
    await use(context);
    await context.close();
  },
});

for (const protocol of ["native", "xml"] as const) {
  test(`${protocol}: the model calls a tool and answers`, async ({ page }) => {
    await openSite(page);
    await page.getByRole("button", { name: "New conversation" }).first().click();
    await openPicker(page);
    if (GGUF) await openFromDisk(page, GGUF);
    else {
      await expect(picker(page), "There is no usable GPU").toContainText("of GPU memory");
      await picker(page)
        .getByRole("button", { name: /^(Download and use|Use this model)$/ })
        .click();
    }
    await expect(picker(page)).toBeHidden({ timeout: 5 * 60_000 });
    await openSettings(page);
    for (const [label, value] of Object.entries({ Temperature: "0", "Token limit": "200" })) {
      await page.getByLabel(label, { exact: true }).fill(value);
      await page.keyboard.press("Tab");
    }
    await handles(page)[protocol].check();

    await send(page, "What time is it in Shanghai?");
    await expect(handles(page).stop).toBeVisible();
    await expect(handles(page).stop).toBeHidden({ timeout: 0 });
    console.log([await status(page).innerText(), await handles(page).log.innerText()].join("\n"));

    await expect(handles(page).log).toContainText("Asia/Shanghai");
    await expect(turnFacts(page).nth(1)).toContainText("cached");
    await expect(button(page, "Retry")).toBeHidden();
  });
}
