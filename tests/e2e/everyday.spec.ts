import type { Page } from "@playwright/test";
import { chat, expect, handles, send } from "../support/browser.ts";
import { button, expectAccessible, test } from "../support/chat-page.ts";
import { createGate, errorReply, type ScriptedEndpoint } from "../support/scripted-endpoint.ts";

const WIDE = `# Result\n\n| ${"wide column | ".repeat(12)}\n|${" - |".repeat(12)}\n\n\`\`\`js\nconst line = "${"x".repeat(200)}";\n\`\`\`\n\n${"y".repeat(200)} The end`;

/** A conversation with one of everything: reasoning, a call, wide markdown and a failure. */
async function fillChat(page: Page, model: ScriptedEndpoint) {
  model.enqueue(
    { reasoning: "Hmm.", toolCalls: [{ name: "get_current_time", input: { city: "上海" } }] },
    WIDE,
    errorReply(401, "Incorrect API key provided."),
  );
  await chat(page, "Time?", "The end");
  await send(page, "More");
  await expect(button(page, "Retry")).toBeVisible();
}

test("axe finds nothing on the first screen, in a chat or in the preferences, light or dark", async ({
  page,
  endpoint,
}) => {
  await page.goto(`./?endpoint=${endpoint.url}&model=scripted`);
  await expect(handles(page).connect).toBeVisible();
  await expectAccessible(page);
  await handles(page).connect.click();
  await fillChat(page, endpoint);
  await expectAccessible(page);

  await button(page, "Preferences").click();
  await page.getByRole("radio", { name: "Dark" }).check();
  await expect(page.getByRole("dialog")).toContainText(/take [\d.]+ k?M?B of the/);
  await expectAccessible(page);
  await page.reload();
  await expect(handles(page).log).toContainText("The end");
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
  await expectAccessible(page);
});

test.describe("at 375 px", () => {
  test.use({ viewport: { width: 375, height: 667 } });

  test("nothing sticks out, and the outer columns are drawers", async ({ page, model }) => {
    const { xml, native, message, export: exportButton, import: importInput } = handles(page);
    await fillChat(page, model);
    for (const control of [xml, native, message, exportButton])
      await expect(control).toBeInViewport({ ratio: 1 });
    await expect(importInput).toBeAttached();
    expect(await handles(page).log.evaluate((log) => log.scrollWidth - log.clientWidth)).toBe(0);
    await expectAccessible(page);

    await button(page, "Inspect").last().click();
    await expect(page.getByRole("complementary")).toBeFocused();
    await page.keyboard.press("Escape");
    await expect(button(page, "Inspect").last()).toBeFocused();

    await button(page, "Sidebar").click();
    await expectAccessible(page);
    await button(page, "New conversation").click();
    await expect(page.getByRole("navigation")).toBeHidden();
    await expect(page.getByRole("article")).toHaveCount(0);
  });
});

test("the keyboard alone sends, switches, stops, searches and opens", async ({ page, model }) => {
  const { log, stop, xml, message } = handles(page);
  const { keyboard } = page;
  model.enqueue({ text: ["Endless", createGate()] });
  await expect(message).toBeFocused();
  await keyboard.press("ControlOrMeta+Shift+X");
  await expect(xml).toBeChecked();
  await keyboard.type("Typed");
  await keyboard.press("Enter");
  await expect(log).toContainText("Endless");
  await keyboard.press("Escape");
  await expect(stop).toBeHidden();

  await keyboard.press("ControlOrMeta+Shift+O");
  await expect(log).not.toContainText("Endless");
  await keyboard.press("ControlOrMeta+K");
  await keyboard.type("endless");
  await expect(page.getByRole("link", { name: /Typed.*Endless/ })).toBeVisible();
  await keyboard.press("Tab");
  await keyboard.press("Enter");
  await expect(log).toContainText("Endless");

  await keyboard.press("ControlOrMeta+J");
  await keyboard.press("ControlOrMeta+/");
  await expect(page.getByRole("dialog", { name: "Preferences" })).toContainText("Switch the protocol");
  await keyboard.press("Escape");
  await expect(message).toBeFocused();
});

test.describe("in a Chinese browser", () => {
  test.use({ locale: "zh-CN" });

  test("the page and its errors are in Chinese, until English is chosen @firefox", async ({
    page,
    endpoint,
  }) => {
    endpoint.enqueue(errorReply(401, "Incorrect API key provided."));
    await page.goto(`./?endpoint=${endpoint.url}&model=scripted`);
    await button(page, "连接").click();
    await button(page, "上海现在几点？").click();
    await expect(page.getByRole("log", { name: "对话" }).getByRole("alert")).toContainText(/密钥.*重试/);
    await expect(page.locator("html")).toHaveAttribute("lang", "zh-CN");

    await button(page, "偏好设置").click();
    await page.getByRole("radio", { name: "English" }).check();
    await expect(page.getByRole("dialog", { name: "Preferences" })).toBeVisible();
    await page.reload();
    await expect(handles(page).log.getByRole("alert")).toContainText(/API key.*Retry/);
  });

  test("each part brings its own text, and none shows in English first", async ({ page }) => {
    const texts = [];
    page.on("request", (request) =>
      texts.push(...(/chinese_first|chinese_said|\.tsx-/.exec(request.url()) ?? [])),
    );
    await page.addInitScript(() => {
      const note = () =>
        (globalThis.sawEnglish ||= /Preferences|Language|Nothing|Choose/.test(document.body?.textContent));
      new MutationObserver(note).observe(document, { subtree: true, childList: true, characterData: true });
    });
    await page.goto("./");
    await expect(page.getByRole("radio", { name: "函数调用" })).toBeVisible();
    expect(texts).toEqual(["chinese_first"]);

    await button(page, "偏好设置").click();
    await expect(page.getByRole("dialog", { name: "偏好设置" })).toContainText("语言");
    expect(texts).toEqual(["chinese_first", ".tsx-"]);
    expect(await page.evaluate("sawEnglish")).toBe(false);
  });

  test("a failure on the first screen waits for its Chinese", async ({ page }) => {
    await page.goto("./");
    await page
      .getByLabel("导入", { exact: true })
      .setInputFiles({ name: "0", mimeType: "text/plain", buffer: Buffer.from("") });
    await expect(page.getByRole("alert")).toHaveText(/^0: \p{Script=Han}/u);
    await page.goto("./?endpoint=http://127.0.0.1:1/v1&api=none");
    await expect(page.getByRole("alert").locator("strong")).toHaveText(/\p{Script=Han}/u);
  });
});

test("choosing Chinese translates the parts that are already open", async ({ page }) => {
  await page.goto("./");
  await button(page, "Explore a recorded run").click();
  await expect(page.getByRole("tab", { name: "Request", exact: true })).toBeVisible();
  const origin = handles(page).log.locator(".callout p").first();
  await expect(origin).toHaveText(/^[A-Z]/);
  await button(page, "Preferences").click();
  await page.getByRole("radio", { name: /中文/ }).check();
  await expect(page.getByRole("dialog", { name: "偏好设置" })).toContainText("语言");
  await expect(page.locator(".side-panel")).toContainText("请求");
  await expect(page.locator(".chat-log .callout p").first()).toHaveText(/\p{Script=Han}/u);
});
