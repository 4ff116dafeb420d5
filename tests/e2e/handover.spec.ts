import { cleanUp } from "../support/cleanup.ts";
import { chat, expect, handles, openSetupLink, send } from "../support/browser.ts";
import { button, chooseFromMenu, expectAccessible, test } from "../support/chat-page.ts";
import { startModern } from "../support/modern-server.ts";

test.afterEach(cleanUp);

test("a share link names its server, and nothing goes to it until the colleague connects", async ({
  page,
  browser,
  endpoint,
}) => {
  const [server, own] = await Promise.all([startModern(), startModern()]);
  await openSetupLink(page, { endpoint: endpoint.url, mcp: server.url });
  await expect(page.getByText("Setting up from the link")).toBeHidden();
  endpoint.enqueue({ toolCalls: [{ name: "books_find", input: { title: "Emma" } }] }, "Shelf 7.", "Again.");
  await send(page, "Where is Emma?");
  await handles(page).allow.click();
  await expect(handles(page).log).toContainText("Shelf 7.");
  await chooseFromMenu(page, handles(page).export, "Share link…");
  const link = await page.getByLabel("Link", { exact: true }).inputValue();
  await page.close();

  const colleague = await (await browser.newContext()).newPage();
  const name = `local-${server.port}`;
  const notice = colleague.getByText(
    `This conversation used 6 tools of the server ${name}, which is not connected.`,
  );
  const address = colleague.getByLabel(`Address of ${name}`);
  const reached: string[] = [];
  colleague.context().on("request", (request) => reached.push(request.url()));
  await colleague.goto(link);
  await expect(notice).toBeVisible();
  await colleague.reload();
  await expect(address).toHaveValue(server.url);
  await expectAccessible(colleague);

  await address.fill(`${endpoint.url}/mcp`);
  await address.press("Enter");
  await expect(colleague.getByRole("alert")).toBeVisible();
  await address.fill(own.url);
  await button(colleague, `Connect to ${name}`).click();
  await expect(notice).toBeHidden();
  await handles(colleague).connect.click();
  await chat(colleague, "Once more", "Again.");
  expect(endpoint.requests.at(-1)?.body.tools).toEqual(endpoint.requests[0]?.body.tools);
  expect(reached).toContain(own.url);
  expect(reached).not.toContain(server.url);
  await colleague.context().close();
});

test("pasted and drafted questions outlast a reload, and join a server's suite in one step", async ({
  page,
  endpoint,
}) => {
  const server = await startModern();
  await openSetupLink(page, { endpoint: endpoint.url, mcp: server.url });
  await button(page, "Evaluate").click();
  await chooseFromMenu(page, button(page, "Suite actions"), `New suite that follows local-${server.port}`);
  await expect(page.getByText(`Follows local-${server.port}`)).toBeVisible();

  await button(page, "Paste questions").click();
  await page.getByLabel("Questions, one a line").fill("How many books? -> count\nHello\tnone\nLend me one");
  await button(page, "Choose their tools").click();
  await page.getByLabel("Tool of question 3").selectOption("borrow");
  endpoint.enqueue("Sure:\n1. Where is Emma?");
  await button(page, "Draft with a model").click();
  await button(page, "Draft cases").click();
  await expect(page.getByRole("alert")).toContainText("no reply left");
  await expectAccessible(page);

  await page.reload();
  await button(page, "Evaluate").click();
  await page.getByRole("tab", { name: "Cases" }).click();
  await button(page, "Add 4 cases").click();
  await expect(page.getByRole("row", { name: /books\.find-1 Where is Emma\? model-labelled/ })).toBeVisible();
  await expect(page.getByRole("row", { name: /borrow-1 Lend me one borrow/ })).toBeVisible();

  await button(page, "Paste questions").click();
  const questions = page.getByLabel("Questions, one a line");
  await questions.fill("Never added");
  await page.clock.install();
  await chooseFromMenu(page, button(page, "Suite actions"), "Delete");
  await button(page, "Undo").click();
  await page.clock.runFor(60_000);
  await expect(questions).toHaveValue("Never added");
  await chooseFromMenu(page, button(page, "Suite actions"), "Delete");
  await expect(button(page, "Undo")).toBeVisible();
  await page.clock.runFor(60_000);
  await expect.poll(() => page.evaluate(() => JSON.stringify(localStorage))).not.toContain("Never added");
});
