import { chat, expect, handles, openSetupLink, send, test } from "../support/browser.ts";
import { startEverything } from "../support/mcp-servers.ts";
import { createGate, startEndpoint } from "../support/scripted-endpoint.ts";
import { xmlCall } from "../support/scripted-model.ts";
import { readStore } from "../support/stored.ts";

let endpoint;
test.beforeEach(async () => (endpoint = await startEndpoint()));
test.afterEach(() => endpoint.close());

const resume = (page) => page.getByRole("button", { name: "Resume", exact: true });
const journalled = (page, text) =>
  expect.poll(async () => JSON.stringify(await readStore(page, "journals"))).toContain(text);
const lastSent = () => JSON.stringify(endpoint.requests.at(-1).body.messages);

async function crash(page) {
  const session = await page.context().newCDPSession(page);
  const crashed = page.waitForEvent("crash");
  // The renderer dies before it can answer.
  session.send("Page.crash").catch(() => {});
  await crashed;
}

async function openTab(context) {
  const page = await context.newPage();
  await page.goto("./");
  return page;
}

for (const [name, end] of Object.entries({ closed: (page) => page.close(), crashed: crash })) {
  test(`a tab that is ${name} in a reply keeps its text and offers to resume`, async ({ page, context }) => {
    endpoint.enqueue({ text: ["Half of the answer", createGate()] }, "The rest of it.");
    await openSetupLink(page, { endpoint: endpoint.url });
    await send(page, "Tell me.");
    await journalled(page, "Half of the answer");
    // A tab that still runs release 0.1 reads this field.
    expect((await readStore(page, "journals"))[0].reply.parts[0].text).toBe("Half of the answer");
    await end(page);

    const next = await openTab(context);
    await expect(handles(next).log).toContainText("Half of the answer");
    await expect(resume(next)).toBeVisible();
    expect(endpoint.requests).toHaveLength(1);
    await resume(next).click();
    await expect(handles(next).log).toContainText("The rest of it.");
    expect(lastSent()).toMatch(/Half of the answer.*TASK RESUMPTION/);
  });
}

test("a call that was under way has an unknown outcome, and does not run again", async ({ page }) => {
  const everything = await startEverything();
  try {
    const call = {
      server_name: `local-${everything.port}`,
      tool_name: "trigger-long-running-operation",
      arguments: { duration: 600, steps: 2 },
    };
    endpoint.enqueue(xmlCall("use_mcp_tool", call), "I cannot tell.");
    await openSetupLink(page, { endpoint: endpoint.url, protocol: "xml", mcp: everything.url });
    await send(page, "Start it.");
    await handles(page).allow.click();
    await expect.poll(async () => (await readStore(page, "journals"))[0]?.lanes[0]?.toolCallId).toBeDefined();

    await page.reload();
    await expect(handles(page).log).toContainText(/outcome unknown|unknown outcome/i);
    await resume(page).click();
    await expect(handles(page).log).toContainText("I cannot tell.");
    expect(lastSent()).toContain("may or may not have taken effect");
    await expect(handles(page).allow).toBeHidden();
  } finally {
    await everything.close();
  }
});

test("a worker that dies is reported and restarted", async ({ page }) => {
  endpoint.enqueue({ text: ["Before the fall", createGate()] }, "After it.");
  await openSetupLink(page, { endpoint: endpoint.url });
  await send(page, "Go");
  await journalled(page, "Before the fall");
  await page.workers()[0].evaluate(() => void setTimeout(close));

  await expect(page.getByRole("alert")).toContainText("has been restarted");
  await resume(page).click();
  await expect(handles(page).log).toContainText(/Before the fall.*After it\./s);
});

test("a second tab follows a run live, and both add to one history", async ({ page, context }) => {
  const [first, second] = [createGate(), createGate()];
  endpoint.enqueue(
    { text: ["One, ", first, "two, ", second, "three."] },
    "From the second tab.",
    "From the first.",
  );
  await openSetupLink(page, { endpoint: endpoint.url });
  await send(page, "Count.");
  await journalled(page, "One,");

  const other = await openTab(context);
  await expect(handles(other).log).toContainText("One,");
  first.release();
  await expect(handles(other).log).toContainText("One, two,");
  await expect(handles(other).stop).toBeVisible();
  second.release();
  await expect(handles(other).stop).toBeHidden();

  await chat(other, "Me now.", "From the second tab.");
  await expect(handles(page).log).toContainText("From the second tab.");
  await expect(handles(page).stop).toBeHidden();
  await chat(page, "Me again.", "From the first.");
  await other.reload();
  await expect(handles(other).log).toContainText(
    /One, two, three\..*From the second tab\..*From the first\./s,
  );
  expect(await readStore(other, "messages")).toHaveLength(6);
});

test("a tab that follows a run can stop it, and closes it when its owner goes", async ({ page, context }) => {
  endpoint.enqueue({ text: ["First", createGate()] }, { text: ["Second", createGate()] });
  await openSetupLink(page, { endpoint: endpoint.url });
  await send(page, "Go");
  await journalled(page, "First");
  const other = await openTab(context);
  await handles(other).stop.click();
  await expect(handles(page).stop).toBeHidden();

  await send(page, "Again");
  await journalled(page, "Second");
  await page.close();
  await expect(resume(other)).toBeVisible();
  await expect(handles(other).log).toContainText("Second");
});

test("each column of a comparison keeps its reply through a reload", async ({ page }) => {
  const half = ({ body: { tools } }) => ({
    text: [tools ? "Half by function" : "Half by XML", createGate()],
  });
  endpoint.enqueue(half, half);
  await openSetupLink(page, { endpoint: endpoint.url });
  await page.getByRole("button", { name: "Compare", exact: true }).click();
  await page.getByLabel("Question for every variant").fill("Tell me.");
  await page.getByRole("button", { name: "Run side by side" }).click();
  await journalled(page, "Half by function");
  await journalled(page, "Half by XML");

  await page.reload();
  await expect(handles(page).log).toContainText(/Half by function.*This run was interrupted/s);
  await page.getByRole("button", { name: "Next branch" }).click();
  await expect(handles(page).log).toContainText("Half by XML");
  expect(await readStore(page, "journals")).toEqual([]);
});

test("a sample shows as it arrives, and a reload keeps it beside the open branch", async ({ page }) => {
  endpoint.enqueue("No idea.", { text: ["Half a sample", createGate()] });
  await openSetupLink(page, { endpoint: endpoint.url });
  await chat(page, "Time in Oslo?", "No idea.");
  await page.getByRole("button", { name: "I expected a tool" }).click();
  await page.getByLabel("Which one?").fill("get_current_time");
  await page.getByRole("button", { name: "Run five times and count" }).click();
  await expect(page.getByText("Half a sample")).toBeVisible();
  await expect(handles(page).log).toContainText("A run is under way on another branch.");
  await expect(handles(page).log).not.toContainText("Half a sample");
  await journalled(page, "Half a sample");

  await page.reload();
  await expect(handles(page).log).toContainText("No idea.");
  await expect(resume(page)).toBeHidden();
  await page.getByRole("button", { name: "Next branch" }).click();
  await expect(handles(page).log).toContainText("Half a sample");
});
