import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, handles, test } from "../support/browser.ts";
import { cleanUp, onCleanup } from "../support/cleanup.ts";
import { ask, post, startCommand, startRecorder, temporaryFolder } from "../support/commands.ts";
import { recordingOf } from "../support/recording.ts";
import { createGate, errorReply, startEndpoint } from "../support/scripted-endpoint.ts";

test.afterEach(cleanUp);

async function recording(script) {
  const endpoint = await startEndpoint(script);
  onCleanup(endpoint.close);
  const recorder = await startRecorder(endpoint.url);
  const agentAsks = async (...texts) =>
    (await post(`${recorder.proxy}/chat/completions`, ask(...texts))).text();
  return { endpoint, recorder, agentAsks };
}

const listed = (page) => page.getByRole("navigation", { name: "History" }).getByRole("link");

test("another agent's reply arrives live, in two tabs, and is stored once @firefox", async ({
  page,
  context,
}) => {
  const gate = createGate();
  const { recorder, agentAsks } = await recording([
    { text: ["Ohio has", gate, " a flood watch."], usage: { input: 120, output: 7 } },
    "Until six.",
    "Yes.",
  ]);
  await page.goto(recorder.page);
  await expect(page.getByText(`Listening on ${recorder.proxy}`)).toBeVisible();
  await page.getByRole("tab", { name: "OpenAI SDK" }).click();
  await expect(page.getByText(`OPENAI_BASE_URL=${recorder.proxy}`)).toBeVisible();

  const history = ["Any alerts?"];
  const answered = agentAsks(...history);
  const { log, stop } = handles(page);
  await expect(log).toContainText(/Any alerts\?.*Ohio has/s);
  await expect(log).not.toContainText("flood");
  await expect(stop).toBeHidden();
  const second = await context.newPage();
  await second.goto(recorder.page);
  await expect(handles(second).log).toContainText("Ohio has");
  gate.release();
  await answered;
  await expect(log).toContainText(/Ohio has a flood watch\..*120 in, 7 out/s);

  history.push("Ohio has a flood watch.", "How long?");
  await page.reload();
  await agentAsks(...history);
  await expect(log).toContainText("Until six.");
  await page.close();
  await agentAsks(...history, "Until six.", "Sure?");
  await expect(handles(second).log.getByRole("article")).toHaveText([
    /Any alerts/,
    /flood/,
    /How long/,
    /Until six/,
    /Sure/,
    /Yes/,
  ]);
  await expect(listed(second)).toHaveCount(1);
});

test("the overview grows as turns are recorded", async ({ page }) => {
  const { recorder, agentAsks } = await recording(["One.", errorReply(400, "Too long.")]);
  await agentAsks("Count.");
  await page.goto(recorder.page);
  await expect(handles(page).log).toContainText("One.");
  await page.getByRole("button", { name: "Overview", exact: true }).click();
  await expect(page.getByRole("row")).toHaveCount(2);
  await agentAsks("Count.", "One.", "Go on.");
  await expect(page.getByRole("row").last()).toContainText("Request failed");
  await expect(page.getByRole("img", { name: "Has a failed turn" })).toBeVisible();
});

test("a page opened later catches up, keeps a deletion, and finds a restarted recorder", async ({ page }) => {
  const { endpoint, recorder, agentAsks } = await recording([
    "First answer",
    "Second answer",
    "Third answer",
  ]);
  await agentAsks("First question");
  await fetch(`${recorder.proxy}/models`);
  await agentAsks("Second question");
  await page.goto(recorder.page);
  const { log } = handles(page);
  await expect(log).toContainText("Second answer");

  await listed(page).filter({ hasText: "First question" }).hover();
  await page.getByRole("listitem").filter({ hasText: "First question" }).getByRole("button").click();
  await page.getByRole("menuitem", { name: "Delete" }).click();
  await expect(listed(page)).toHaveCount(1);
  await page.reload();
  await page.getByRole("button", { name: "Requests: 3" }).click();
  await expect(page.getByRole("row", { name: /GET \/v1\/models/ })).toContainText("Passed on unread");
  await expect(listed(page)).toHaveCount(1);
  await page.getByRole("button", { name: "POST /v1/chat/completions" }).last().click();
  await expect(log).toContainText("First answer");

  await recorder.stop("SIGKILL");
  await expect(page.getByText("The recorder has stopped.")).toBeVisible();
  const next = await startRecorder(endpoint.url, {
    out: recorder.out,
    pagePort: new URL(recorder.page).port,
  });
  await (await post(`${next.proxy}/chat/completions`, ask("First question", "First answer", "More"))).text();
  await expect(log).toContainText("Third answer");
  await expect(listed(page)).toHaveCount(2);
});

test("a request leads back to the agent's branch, once a turn has been sent again", async ({ page }) => {
  const { recorder, agentAsks } = await recording(["Theirs.", "Mine.", "Their next."]);
  await agentAsks("Question");
  await page.goto(recorder.page);
  const { log } = handles(page);
  await log.getByRole("button", { name: "Regenerate" }).click();
  await page.getByRole("button", { name: "Connect and send" }).click();
  await expect(log).toContainText("Mine.");
  await agentAsks("Question", "Theirs.", "More");
  await page.getByRole("button", { name: "Requests: 2" }).click();
  const newest = page.getByRole("row").nth(1);
  await expect(newest).toContainText(/\d m?s$/);
  await newest.getByRole("button").click();
  await expect(log).toContainText("Their next.");
});

test("wireloupe open shows a file, and a reload does not add it again", async ({ page }) => {
  const file = join(import.meta.dirname, "../formats/cases/proxy-xml.log");
  await page.goto((await startCommand(["open", file, "--port", "0"], /^Page: .*\n/m)).printed("Page"));
  await expect(handles(page).log).toContainText("Ohio has a flood watch");
  await page.reload();
  await expect(handles(page).log).toContainText("Ohio has a flood watch");
  await expect(listed(page)).toHaveCount(1);
});

test("the first screen's doors lead to the recorder's steps and to adding a server", async ({ page }) => {
  await page.goto("./");
  await page.getByRole("button", { name: "Watch your own agent" }).click();
  await page.getByRole("radio", { name: "Anthropic" }).check();
  await expect(page.getByText("wireloupe record --upstream https://api.anthropic.com")).toBeVisible();
  await page.getByRole("button", { name: "Back to the chat" }).click();
  await page.getByRole("button", { name: "Test an MCP server" }).click();
  await expect(page.getByRole("dialog")).toContainText("MCP server");
});

test("of a long recording that was there already, only the end is drawn", async ({ page }) => {
  const texts = Array.from({ length: 300 }, (_, at) => `Message ${at}: ${"words ".repeat(200)}`);
  const turns = Array.from({ length: 150 }, (_, at) => ({
    body: ask(...texts.slice(0, at * 2 + 1)),
    reply: texts[at * 2 + 1],
  }));
  const out = join(temporaryFolder(), "long.jsonl");
  writeFileSync(out, recordingOf(...turns));
  await page.goto((await startRecorder("http://127.0.0.1:1", { out })).page);
  await expect(handles(page).log).toContainText("Message 299:");
  await expect(handles(page).log.getByRole("article")).toHaveCount(40);
});
