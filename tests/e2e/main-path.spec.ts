import { readFileSync } from "node:fs";
import { chat, expect, handles, openSetupLink, send, test } from "../support/browser.ts";
import { downloadedFile } from "../support/download.ts";
import { readStore } from "../support/stored.ts";
import { startEverything } from "../support/mcp-servers.ts";
import { createGate, errorReply, startEndpoint } from "../support/scripted-endpoint.ts";
import { xmlCall } from "../support/scripted-model.ts";
import { refusalOf } from "../support/strict-provider.ts";

let endpoint;
test.beforeEach(async () => (endpoint = await startEndpoint()));
test.afterEach(() => endpoint.close());

const lastBody = () => endpoint.requests.at(-1).body;
const complete = (result) => xmlCall("attempt_completion", { result });

test("chat under both protocols, call MCP, reload, export, import elsewhere and go on @firefox", async ({
  page,
  browser,
  baseURL,
}) => {
  const everything = await startEverything();
  const ui = handles(page);
  try {
    await openSetupLink(page, { endpoint: endpoint.url, protocol: "xml", mcp: everything.url });

    endpoint.enqueue(
      `<thinking>A clock is needed.</thinking>\n${xmlCall("get_current_time", { city: "上海" })}`,
      complete("上海的时间如上。"),
    );
    await chat(page, "上海现在几点？", "上海的时间如上。");
    expect(lastBody().tools).toBeUndefined();
    expect(JSON.stringify(lastBody().messages.at(-1))).toMatch(
      /\[get_current_time for '上海'\] Result:.*Asia\/Shanghai/,
    );
    await expect(ui.log).not.toContainText("attempt_completion");

    await ui.native.check();
    endpoint.enqueue(
      { toolCalls: [{ name: "get_current_time", input: { city: "New York" } }] },
      "That is New York.",
    );
    await chat(page, "And in New York?", "That is New York.");
    const results = lastBody().messages.filter(({ role }) => role === "tool");
    expect(results.map(({ content }) => /Asia\/Shanghai|America\/New_York/.exec(content)[0])).toEqual([
      "Asia/Shanghai",
      "America/New_York",
    ]);

    await ui.xml.check();
    const server_name = `local-${everything.port}`;
    endpoint.enqueue(
      xmlCall("use_mcp_tool", { server_name, tool_name: "get-sum", arguments: { a: 40, b: 2 } }),
      complete("The sum is in."),
    );
    await send(page, "Add 40 and 2.");
    await ui.allow.click();
    await expect(ui.log).toContainText("The sum is in.");
    await expect(ui.stop).toBeHidden();
    expect(JSON.stringify(lastBody().messages.at(-1))).toContain("is 42");
  } finally {
    await everything.close();
  }

  await page.reload();
  await expect(ui.log).toContainText("The sum is in.");
  await expect(ui.xml).toBeChecked();
  await ui.export.click();
  const file = await downloadedFile(page, () => ui.snapshot.click());
  const snapshot = JSON.parse(readFileSync(file, "utf8"));
  expect(snapshot).toMatchObject({ format: "wireloupe", version: 1 });
  expect(snapshot.messages).toHaveLength(12);

  const elsewhere = await (await browser.newContext({ baseURL })).newPage();
  await elsewhere.goto("./");
  await handles(elsewhere).import.setInputFiles(file);
  await expect(handles(elsewhere).log).toContainText("上海的时间如上。");
  await handles(elsewhere).connect.click();
  endpoint.enqueue(complete("I remember all three."));
  await chat(elsewhere, "What did I ask?", "I remember all three.");
  expect(JSON.stringify(lastBody().messages)).toMatch(/Asia\/Shanghai.*America\/New_York.*is 42/);
  expect(endpoint.requests.map(({ body }) => refusalOf(body)).filter(Boolean)).toEqual([]);
  await elsewhere.context().close();
});

test("a switch in the middle of a run holds from the next request", async ({ page }) => {
  const gate = createGate();
  endpoint.enqueue(
    { text: ["Looking. ", gate], toolCalls: [{ name: "get_current_time", input: { city: "北京" } }] },
    complete("Done."),
  );
  await openSetupLink(page, { endpoint: endpoint.url, protocol: "native" });
  await send(page, "Time in 北京?");
  await expect(handles(page).log).toContainText("Looking.");
  await handles(page).xml.check();
  await expect
    .poll(async () => (await readStore(page, "conversations"))[0].conversation.settings.protocol)
    .toBe("xml");
  gate.release();
  await expect(handles(page).log).toContainText("Done.");
  expect(lastBody().tools).toBeUndefined();
  expect(JSON.stringify(lastBody().messages)).toContain("<city>北京</city>");
});

test("Stop hangs up and keeps what has arrived", async ({ page }) => {
  endpoint.enqueue({ text: ["The first half", createGate(), " and the second"] });
  await openSetupLink(page, { endpoint: endpoint.url });
  await send(page, "Go");
  await expect(handles(page).log).toContainText("The first half");
  await handles(page).stop.click();
  await endpoint.requests[0].closed;
  await expect(handles(page).stop).toBeHidden();
  await page.reload();
  await expect(handles(page).log).toContainText("The first half");
});

test("a refused request shows its cause, and Retry sends the same message once", async ({ page }) => {
  endpoint.enqueue(errorReply(401, "Incorrect API key provided."), "Hello at last.");
  await openSetupLink(page, { endpoint: endpoint.url });
  await chat(page, "Hello?", "Incorrect API key provided.");
  await page.getByRole("button", { name: "Retry" }).click();
  await expect(handles(page).log).toContainText("Hello at last.");
  expect(lastBody().messages).toEqual(endpoint.requests[0].body.messages);
});
