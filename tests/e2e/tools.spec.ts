import { readFile } from "node:fs/promises";
import type { Page } from "@playwright/test";
import { SITE_HEADERS } from "../../src/cli/site-headers.ts";
import { test as base, chat, expect, handles, openSetupLink, send } from "../support/browser.ts";
import { expectAccessible } from "../support/chat-page.ts";
import { startEverything } from "../support/mcp-servers.ts";
import { type ScriptedEndpoint, startEndpoint } from "../support/scripted-endpoint.ts";
import { startWebServer } from "../support/web-server.ts";

const test = base.extend<{ endpoint: ScriptedEndpoint }>({
  endpoint: [
    async ({ page }, use) => {
      const endpoint = await startEndpoint();
      await openSetupLink(page, { endpoint: endpoint.url });
      await page.getByRole("tab", { name: "Tools" }).click();
      await use(endpoint);
      await endpoint.close();
    },
    { auto: true },
  ],
});

test.use({ siteHeaders: SITE_HEADERS });

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const switchOf = (page: Page, name: string) => page.getByRole("switch", { name, exact: true });
const calling = (name: string, input: unknown) => ({ toolCalls: [{ name, input }] });
const lastResult = ({ requests }: ScriptedEndpoint) =>
  requests.at(-1)?.body.messages.findLast(({ role }) => role === "tool")?.content;
const offered = ({ requests }: ScriptedEndpoint) => requests.at(-1)?.body.tools?.map((tool) => tool.function);

async function finished(page: Page, answer: string) {
  await expect(handles(page).log).toContainText(answer);
  await expect(handles(page).stop).toBeHidden();
}

/** Opens a tool's row, and gives its form and a way to call it with one field filled in. */
async function openByHand(page: Page, key: string) {
  await button(page, key).click();
  const form = page.getByRole("group", { name: `Call ${key} by hand` });
  async function call(field: string, value: string) {
    await form.getByLabel(field, { exact: true }).fill(value);
    await form.getByRole("button", { name: "Call", exact: true }).click();
  }
  return { form, call };
}

test("switches and rewording change the next request, and last over a reload", async ({ page, endpoint }) => {
  await switchOf(page, "get_weather").uncheck();
  await switchOf(page, "list_files").check();
  const { form, call } = await openByHand(page, "get_current_time");
  await page.getByLabel("Description, as the model reads it").fill("Read the clock.");
  await call("city", "上海");
  await expect(form).toContainText("Asia/Shanghai");
  await expectAccessible(page);
  expect(endpoint.requests).toHaveLength(0);

  endpoint.enqueue("First.", "Second.", "Third.");
  await chat(page, "Hi", "First.");
  await page.reload();
  await chat(page, "Again", "Second.");
  expect(offered(endpoint)).toMatchObject([
    { name: "get_current_time", description: "Read the clock." },
    { name: "ask_followup_question" },
    { name: "list_files" },
  ]);

  await page.getByRole("tab", { name: "Tools" }).click();
  await button(page, "get_current_time").click();
  await button(page, "Restore the original").click();
  await chat(page, "Once more", "Third.");
  expect(offered(endpoint)?.[0]?.description).toBe("Get the current time in a city.");
});

test("a waiting call can be refused with a reason, edited, or approved for good @firefox", async ({
  page,
  endpoint,
}) => {
  await switchOf(page, "run_javascript").check();
  endpoint.enqueue(
    ...["1 + 1", "2 + 2", "3 + 3", "4 + 4"].map((code) => calling("run_javascript", { code })),
    "All done.",
  );
  await send(page, "Add");
  await button(page, "Refuse with a reason").click();
  await page.getByLabel("Reason, for the model").fill("Too easy");
  await page.keyboard.press("Enter");

  await expect(handles(page).log).toContainText("2 + 2");
  await button(page, "Edit arguments").click();
  await handles(page).log.getByLabel("code", { exact: true }).fill("20 + 22");
  await handles(page).allow.click();
  await expect(handles(page).log).toContainText("3 + 3");
  await button(page, "Always approve").click();
  await finished(page, "All done.");

  const results = endpoint.requests.at(-1)?.body.messages.filter(({ role }) => role === "tool");
  expect(results?.map(({ content }) => content)).toEqual([
    expect.stringContaining("Too easy"),
    expect.stringContaining("42"),
    "6",
    "8",
  ]);
  await button(page, "run_javascript").click();
  await expect(page.getByRole("radio", { name: "Always allow" })).toBeChecked();
});

test("a question's options are buttons, and any other answer can be typed", async ({ page, endpoint }) => {
  const { form, call } = await openByHand(page, "ask_followup_question");
  await call("question", "By hand?");
  await page.getByLabel("Your answer").fill("Under the form");
  await page.keyboard.press("Enter");
  await expect(form).toContainText("Under the form");

  const question = (text: string) =>
    calling("ask_followup_question", { question: text, options: ["Paris", "上海"] });
  endpoint.enqueue(question("From where?"), question("To where?"), "Booked.");
  await send(page, "Book a trip");
  await button(page, "上海").click();
  await expect(handles(page).log).toContainText("To where?");
  expect(lastResult(endpoint)).toContain("上海");
  await page.getByLabel("Your answer").fill("Oslo");
  await page.keyboard.press("Enter");
  await finished(page, "Booked.");
  expect(lastResult(endpoint)).toContain("Oslo");
});

test("the model changes an added file once its diff is approved", async ({ page, endpoint }) => {
  await page.getByRole("tab", { name: "Files" }).click();
  await switchOf(page, "Give the model the file tools").check();
  await page.getByLabel("Files for the workspace").setInputFiles([
    { name: "计划.md", mimeType: "text/markdown", buffer: Buffer.from("buy tea\ngo home\n") },
    { name: "photo.png", mimeType: "image/png", buffer: Buffer.from("\x89PNG\r\n\x1a\n\0\0", "latin1") },
  ]);
  await expect(page.getByRole("alert")).toContainText("photo.png is not text");

  const diff = "<<<<<<< SEARCH\nbuy tea\n=======\nbuy milk\n>>>>>>> REPLACE";
  endpoint.enqueue(
    calling("search_files", { regex: "te+a" }),
    calling("replace_in_file", { path: "计划.md", diff }),
    "Changed.",
  );
  await send(page, "Milk, not tea");
  await expect(page.getByRole("group", { name: "Changes to 计划.md" })).toContainText(/−buy tea.*\+buy milk/);
  expect(lastResult(endpoint)).toBe("计划.md:1: buy tea");
  await expectAccessible(page);
  await handles(page).allow.click();
  await finished(page, "Changed.");

  await page.reload();
  await page.getByRole("tab", { name: "Files" }).click();
  await button(page, "Delete 计划.md").click();
  await button(page, "Undo").click();
  await button(page, "计划.md").click();
  await expect(page.getByRole("dialog")).toContainText("buy milk");
  await button(page, "Edit file").click();
  await page.getByLabel("Contents").pressSequentially("!");
  await button(page, "Save file").click();
  const [saved] = await Promise.all([
    page.waitForEvent("download"),
    button(page, "Download 计划.md").click(),
  ]);
  expect(await readFile(await saved.path(), "utf8")).toBe("buy milk\ngo home\n!");
});

test("a written tool shows its errors in place, then runs; a pasted one answers at once", async ({
  page,
  endpoint,
}) => {
  await button(page, "Write a tool").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Name").fill("shout");
  await dialog.getByLabel("Input schema").fill('{"properties": {"word": {"type": "str"}}}');
  await dialog.getByRole("radio", { name: "JavaScript" }).check();
  const script = dialog.getByLabel("Script", { exact: true });
  await script.fill("return input.word.toUpperCase(");
  await expect(dialog.getByLabel("Input schema")).toHaveAccessibleDescription(
    /properties\.word\.type must be/,
  );
  await expect(script).toHaveAccessibleDescription(/Line 1: SyntaxError/);
  await expectAccessible(page);
  await dialog.getByLabel("Input schema").fill('{"properties": {"word": {"type": "string"}}}');
  await script.fill("return input.word.toUpperCase()");
  await button(page, "Save tool").click();

  await button(page, "Paste a tool list").click();
  await dialog
    .getByRole("textbox")
    .fill("[{'type': 'function', 'function': {'name': 'ping'}}, {'name': 'no good'}]");
  await expect(dialog).toContainText("Tools left out: 1");
  await button(page, "Add tools").click();
  await expect(switchOf(page, "ping")).toBeChecked();

  endpoint.enqueue({ toolCalls: [{ name: "shout", input: { word: "hey" } }, { name: "ping" }] }, "Heard.");
  await chat(page, "Shout", "Heard.");
  expect(endpoint.requests[1]?.body.messages.slice(-2).map(({ content }) => content)).toEqual(["HEY", "OK"]);
});

test("a runaway script ends in an error that names its limit, and the chat goes on meanwhile", async ({
  page,
  endpoint,
}) => {
  const { form, call } = await openByHand(page, "run_javascript");
  await call("code", "console.log('begun'); for (;;);");
  endpoint.enqueue("Still here.");
  await chat(page, "Are you there?", "Still here.");
  await expect(form).toContainText("time limit of 5 s");

  await call("code", "const all = []; for (;;) all.push(new Uint8Array(1e6))");
  await expect(form).toContainText("memory limit of 64 MB");
  // One long call of a built-in function, during which QuickJS never looks at the clock.
  await call("code", "Array.prototype.indexOf.call({ length: 2 ** 53 - 1 }, 1)");
  await expect(form).toContainText("time limit of 5 s");
  await call("code", "const f = () => f() + 1; f()");
  await expect(form).toContainText("stack overflow");

  await call("code", "for (;;);");
  await form.getByRole("button", { name: "Cancel" }).click();
  await call("code", "[typeof fetch, typeof indexedDB, typeof self].join()");
  await expect(form).toContainText("undefined,undefined,undefined");
});

test("fetch_url asks every time, sends no cookie, and explains a CORS refusal", async ({
  page,
  endpoint,
}) => {
  const site = await startWebServer(({ pathname }, response) =>
    response
      .writeHead(200, pathname === "/open" ? { "access-control-allow-origin": "*" } : {})
      .end("The page's text"),
  );
  await page.context().addCookies([{ name: "session", value: "secret", url: site.origin }]);
  await switchOf(page, "fetch_url").check();
  endpoint.enqueue(
    ...["/open", "/closed"].map((path) => calling("fetch_url", { url: site.origin + path })),
    "Fetched.",
  );
  await send(page, "Fetch");
  await expect(handles(page).allow).toBeVisible();
  await expect(button(page, "Always approve")).toBeHidden();
  expect(site.requests).toHaveLength(0);
  await handles(page).allow.click();

  await expect(handles(page).log).toContainText("/closed");
  expect(lastResult(endpoint)).toBe("The page's text");
  await handles(page).allow.click();
  await finished(page, "Fetched.");
  expect(lastResult(endpoint)).toContain("Access-Control-Allow-Origin");
  expect(site.requests.flatMap(({ headers }) => headers.cookie ?? headers.authorization ?? [])).toEqual([]);
  site.close();
});

test("an MCP server's tools are listed, filtered and called by hand", async ({ page, endpoint }) => {
  const server = await startEverything();
  try {
    await openSetupLink(page, { endpoint: endpoint.url, mcp: server.url });
    await page.getByRole("tab", { name: "Tools" }).click();
    await page.getByLabel("Filter tools").fill("get-sum");
    await expect(switchOf(page, "get_weather")).toBeHidden();
    const { form, call } = await openByHand(page, `local-${new URL(server.url).port}/get-sum`);
    await form.getByLabel("a", { exact: true }).fill("40.5");
    await call("b", "1.5");
    await expect(form).toContainText("42");
  } finally {
    await server.close();
  }
});

test("another tab of the side panel opens at its top", async ({ page }) => {
  await page.setViewportSize({ width: 1440, height: 500 });
  await page.getByRole("tab", { name: "Settings" }).click();
  await page.getByLabel("Preset name").scrollIntoViewIfNeeded();
  await page.getByRole("tab", { name: "Tools" }).click();
  await button(page, "Write a tool").scrollIntoViewIfNeeded();
  await page.getByRole("tab", { name: "Settings" }).click();
  await expect(button(page, "Model and key…")).toBeInViewport();
});
