import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { chat, expect, handles, openSetupLink, test } from "../support/browser.ts";
import { chooseFromMenu, expectAccessible } from "../support/chat-page.ts";
import { startEverything } from "../support/mcp-servers.ts";
import {
  createGate,
  startEndpoint,
  type Responder,
  type ScriptedEndpoint,
} from "../support/scripted-endpoint.ts";
import { xmlCall } from "../support/scripted-model.ts";

/** Asks for Lima's time by function call, and for Oslo's in XML. */
const tellsTime: Responder = ({ body: { tools, messages } }) => {
  if (messages.some(({ role }) => role === "assistant")) return tools ? "Noon in Lima." : "Evening in Oslo.";
  return tools
    ? { toolCalls: [{ name: "get_current_time", input: { city: "Lima" } }] }
    : xmlCall("get_current_time", { city: "Oslo" });
};

let endpoint: ScriptedEndpoint;
test.beforeEach(async ({ page }) => {
  endpoint = await startEndpoint(tellsTime);
  await openSetupLink(page, { endpoint: endpoint.url });
});
test.afterEach(() => endpoint.close());

const button = (page: Pick<Page, "getByRole">, name: string) =>
  page.getByRole("button", { name, exact: true });

test("a comparison streams side by side, marks the difference, and a column becomes the branch", async ({
  page,
}) => {
  const gate = createGate();
  const slowly: Responder = ({ body: { tools } }) =>
    tools
      ? { toolCalls: [{ name: "get_current_time", arguments: ['{"city": "Li', gate, 'ma"}'] }] }
      : { text: ["<get_current_time><city>Os", gate, "lo</city></get_current_time>"] };
  endpoint.enqueue(slowly, slowly);
  await button(page, "Compare").click();
  await page.getByLabel("Question for every variant").fill("What time is it?");
  await button(page, "Run side by side").click();
  const [first, second] = [
    page.getByRole("region", { name: "A · Function calling" }),
    page.getByRole("region", { name: "B · XML" }),
  ];
  await expect(first).toContainText("Li");
  await expect(second).toContainText("Os");

  gate.release();
  await expect(page.getByText("Different calls")).toBeVisible();
  await expect(page.locator("mark")).toHaveText(["Lima", "Oslo"]);
  await expectAccessible(page);

  await button(second, "Go on with this").click();
  await expect(handles(page).log).toContainText("Evening in Oslo.");
  await expect(handles(page).xml).toBeChecked();
});

test("a column's question stays on its call when the column is inspected", async ({ page }) => {
  const everything = await startEverything();
  try {
    const echo = (message) => ({
      server_name: `local-${everything.port}`,
      tool_name: "echo",
      arguments: { message },
    });
    const asks = ({ body: { tools } }) =>
      tools
        ? {
            toolCalls: [
              {
                name: tools.find((tool) => tool.function.name.endsWith("echo")).function.name,
                input: { message: "mine" },
              },
            ],
          }
        : xmlCall("use_mcp_tool", echo("the other"));
    endpoint.enqueue(asks, asks);
    await openSetupLink(page, { endpoint: endpoint.url, mcp: everything.url });
    await button(page, "Compare").click();
    await page.getByLabel("Question for every variant").fill("Echo.");
    await button(page, "Run side by side").click();
    await expect(handles(page).allow).toHaveCount(2);

    await button(page.getByRole("region", { name: "A · Function calling" }), "Inspect").click();
    await expect(handles(page).log).toContainText(
      /Waiting for you.*mine.*Another column of the comparison is waiting/s,
    );
    await expect(handles(page).allow).toHaveCount(1);
  } finally {
    await everything.close();
  }
});

test("a suite's run survives a reload, and its cells open their conversations", async ({ page }) => {
  const gate = createGate();
  const tools = [{ name: "get_current_time", inputSchema: { properties: { city: { type: "string" } } } }];
  const calls = [{ name: "get_current_time", arguments: { city: "Lima" } }];
  const cases = [1, 2, 3, 4, 5, 6].map((number) => ({
    id: `case-${number}`,
    messages: [{ role: "user", content: `Question ${number}` }],
    expect: { calls },
  }));
  const open = (text: string) =>
    page
      .getByLabel("Suite files")
      .setInputFiles({ name: "clock.json", mimeType: "application/json", buffer: Buffer.from(text) });

  await button(page, "Evaluate").click();
  await open('{"name": "Clock",\n"cases": 3}');
  await expect(page.getByRole("alert")).toContainText("cases on line 2");
  await open(JSON.stringify({ name: "Clock", tools, cases }));
  await expect(page.getByRole("cell", { name: "Question 6" })).toBeVisible();

  endpoint.enqueue(tellsTime, tellsTime, { text: [gate] });
  await page.getByRole("tab", { name: "New run" }).click();
  await page.getByLabel("Requests at a time").fill("1");
  await button(page, "Run the suite").click();
  await gate.reached;
  await page.reload();
  await button(page, "Evaluate").click();
  await page.getByRole("tab", { name: "Results" }).click();
  await expect(page.getByText("Trials not yet judged: 10")).toBeVisible();
  await button(page, "Resume").click();

  await expect(
    page.getByText("A · Function calling does better: it is ahead in 6 of 6 cases."),
  ).toBeVisible();
  await expect(page.getByRole("row", { name: "Passed" })).toHaveText(/6 \/ 6\s*0 \/ 6/);
  expect(endpoint.requests).toHaveLength(13);
  await expectAccessible(page);

  await button(page, "Download").click();
  const [saved] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("menuitem", { name: "CSV" }).click(),
  ]);
  expect(
    readFileSync(await saved.path(), "utf8")
      .trim()
      .split("\r\n"),
  ).toHaveLength(13);

  await button(page.getByRole("row", { name: "case-2" }), "Wrong value").click();
  await expect(handles(page).log).toContainText(/Question 2[^]*Oslo/);
});

test("a turn becomes a test case, and a second run shows its regression", async ({ page }) => {
  await chat(page, "What time is it?", "Noon in Lima.");
  await handles(page)
    .log.locator('[data-role="assistant"]')
    .first()
    .getByRole("button", { name: "More" })
    .click();
  await page.getByRole("menuitem", { name: "Save as test case" }).click();
  await expect(page.getByLabel("Expected arguments")).toHaveValue('{"city":"Lima"}');
  await page.getByLabel("Expected arguments").fill('{"city": {"$oneOf": ["Lima", "Oslo"]}}');
  await page.getByLabel("Id", { exact: true }).fill("time");
  await button(page, "Save").click();
  await button(page, "Open the suite").click();

  for (const passed of [/1 \/ 1\s*1 \/ 1/, /0 \/ 1\s*0 \/ 1/]) {
    await page.getByRole("tab", { name: "New run" }).click();
    await button(page, "Run the suite").click();
    await expect(page.getByRole("row", { name: "Passed" })).toHaveText(passed);
    endpoint.enqueue("No idea.", "No idea.");
  }
  await expect(page.getByRole("region", { name: "Against an earlier run" })).toContainText("Worse time");
});

test("a run survives its worker and a reload, and asks for its forgotten key before it goes on", async ({
  page,
}) => {
  const gate = createGate();
  const keyed = await startEndpoint((_, index) => (index === 4 ? { text: [gate, "No."] } : "No."), {
    apiKey: "sk-for-this-run",
  });
  await page.getByRole("button", { name: /^scripted/ }).click();
  await page.getByLabel("Base URL").fill(keyed.url);
  await page.getByLabel("API key").fill("sk-for-this-run");
  await button(page, "Use this model").click();
  await button(page, "Evaluate").click();
  await page.getByRole("button", { name: /^Run/ }).click();
  await gate.reached;
  await page.workers()[0].evaluate(() => void setTimeout(close));
  await expect(page.getByLabel(`API key for ${keyed.url}`)).toBeVisible();
  await expect(button(page, "Stop")).toBeHidden();

  await page.reload();
  await button(page, "Evaluate").click();
  await button(page, "Show the run").click();
  await page.getByLabel(`API key for ${keyed.url}`).fill("sk-for-this-run");
  await button(page, "Resume").click();
  await expect(page.getByRole("row", { name: /^Passed/ })).toHaveText(/\/ 32.*\/ 32/);
  await expect(page.getByRole("row", { name: /is an estimate/ })).toContainText("~");
  expect(keyed.requests.filter(({ headers }) => !headers.authorization)).toEqual([]);
  await keyed.close();
});

test("a turn is saved as a case with a text that its answer must hold, and mistakes are told in the form's words", async ({
  page,
}) => {
  await chat(page, "What time is it?", "Noon in Lima.");
  await chooseFromMenu(
    page,
    button(page.locator("[data-role=assistant]").first(), "More actions"),
    "Save as test case",
  );
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("The answer contains").fill("Lima");
  await dialog.getByLabel("Id", { exact: true }).fill("");
  await button(dialog, "Save").click();
  await expect(dialog.getByRole("alert")).toContainText("The case has no id.");
  await dialog.getByLabel("Id", { exact: true }).fill("lima");
  await dialog.getByLabel("Question", { exact: true }).fill("");
  await button(dialog, "Save").click();
  await expect(dialog.getByRole("alert")).toContainText("The case has no question.");
  await dialog.getByLabel("Question", { exact: true }).fill("What time is it?");
  await button(dialog, "Save").click();
  await expect(page.getByText("The case was saved.")).toBeVisible();
});
