import { expect, handles, openSetupLink, send } from "../support/browser.ts";
import { button, expectAccessible, test } from "../support/chat-page.ts";
import { startHandshakeServer } from "../support/handshake-server.ts";

const inputSchema = { type: "object", properties: { id: { type: "string", description: "The order's id" } } };
const cancel = { name: "cancel_order", description: "Stops an order before it ships.", inputSchema };
const refund = { name: "refund_order", description: "Handles what a customer asks for.", inputSchema };
const asking = (content, name, at) => ({
  id: `case-${at}`,
  messages: [{ role: "user", content }],
  expect: { calls: [{ name }] },
});

test("a suite follows its server: a better wording wins, is applied, and a deleted tool fails", async ({
  page,
  endpoint,
}) => {
  const state = { tools: [cancel, refund] };
  const server = await startHandshakeServer({ "tools/list": () => state });
  // The model finds the refund only by a description that speaks of money.
  const choosing = ({ body }) => {
    const clear = body.tools.find((tool) => tool.function.description.includes("money"));
    const name = clear && body.messages.at(-1).content.includes("money") ? clear.function.name : cancel.name;
    return { toolCalls: [{ name, input: {} }] };
  };
  endpoint.enqueue(...Array(30).fill(choosing));
  await openSetupLink(page, { endpoint: endpoint.url, mcp: server.url });

  const cases = [1, 2, 3, 4, 5, 6].map((at) => asking(`I want my money for order ${at}.`, refund.name, at));
  const suite = {
    name: "Shop",
    server: { name: "shop", url: server.url },
    cases: [...cases, asking("Stop order 7.", cancel.name, 7)],
  };
  await button(page, "Evaluate").click();
  await page.getByLabel("Suite files").setInputFiles({
    name: "shop.json",
    mimeType: "application/json",
    buffer: Buffer.from(JSON.stringify(suite)),
  });
  await expect(page.getByText("Stop order 7.")).toBeVisible();
  await page.getByRole("tab", { name: "New run" }).click();
  const second = page.getByRole("group", { name: "Variant B" });
  await second.getByLabel("Protocol", { exact: true }).selectOption({ label: "Function calling" });
  await second.getByText("Prompt, wording and sampling").click();
  await second.getByLabel("Tool to reword").selectOption({ index: 1 });
  await second.getByLabel("Its name").fill("pay_back");
  await second.getByLabel("Its description").fill("Gives the money of an order back.");
  await second.getByLabel("Its choices").fill("A1, B2");
  await second.getByLabel("Its choices").blur();
  await expectAccessible(page);
  await button(page, "Run the suite").click();

  const winner = page.getByRole("region", { name: "What to keep" });
  await expect(winner).toContainText("Passed most: B · reworded");
  await expect(winner).toContainText('id.enum["A1","B2"]');
  await expect(page.getByRole("table", { name: "Confused tools" })).toContainText(
    "refund_ordercancel_order60",
  );
  await expect(page.getByRole("row", { name: /money for order 1/ })).toContainText(
    "Expected refund_order, got cancel_order.",
  );
  await winner.getByText("Gate CI on this result").click();
  await expect(winner).toContainText(
    new RegExp(`wireloupe eval Shop.json[^]*--mcp ${server.url}[^]*--baseline Shop-results.json`),
  );
  await expectAccessible(page);
  await button(winner, "Apply").click();

  state.tools = [refund];
  await page.getByRole("tab", { name: "New run" }).click();
  await button(page, "Run the suite").click();
  await expect(page.getByRole("row", { name: /Stop order 7/ })).toContainText(
    "which the server does not have",
  );
  await expect(page.getByText("Gone from the server: cancel_order.")).toBeVisible();
  await expect(winner).toBeVisible();
  await expectAccessible(page);

  await button(page, "Back to the chat").click();
  await send(page, "My money, please.");
  await expect(handles(page).log).toContainText("refund_order");
  expect(endpoint.requests.at(-1).body.tools.at(-1).function).toMatchObject({
    name: "pay_back",
    parameters: { properties: { id: { enum: ["A1", "B2"] } } },
  });
  await server.close();
});
