import { expect, handles, openSetupLink } from "../support/browser.ts";
import { button, test as base, expectAccessible } from "../support/chat-page.ts";
import { calling, EARLIER, EXPECTED, holds, SENTENCES, shopRequest } from "../support/planted-miss.ts";
import { createGate } from "../support/scripted-endpoint.ts";
import { BETTER, heedsWording, shopSuite } from "../support/wording-suite.ts";

const test = base.extend({
  /** Answers every request with a responder. */
  answerWith: async ({ page, endpoint }, use) => {
    await openSetupLink(page, { endpoint: endpoint.url });
    await use((responder) => endpoint.enqueue(...Array(300).fill(responder)));
  },
});

const jsonFile = (content) => ({
  name: "input.json",
  mimeType: "application/json",
  buffer: Buffer.from(JSON.stringify(content)),
});
const whyCard = (page) => page.getByRole("region", { name: "Why it missed" });

/** Imports the shop's request with a reply that called a rival, and opens Why on it. */
async function askWhy(page) {
  const request = shopRequest();
  const call = { id: "call_2", type: "function", function: { name: "cancel_order", arguments: "{}" } };
  const response = {
    choices: [
      { message: { role: "assistant", content: null, tool_calls: [call] }, finish_reason: "tool_calls" },
    ],
  };
  await handles(page).import.setInputFiles(jsonFile({ request, response }));
  await expect(handles(page).log).toContainText("cancel_order");
  await page.getByRole("tab", { name: /^Findings/ }).click();
  await button(page, EXPECTED).click();
  await button(page, "Find out why").click();
  await expect(page.getByRole("dialog")).toContainText("≤ 200");
}

test("Why survives Stop and a reload, finds two causes, opens a trial, and makes the fix as a branch", async ({
  page,
  endpoint,
  answerWith,
}) => {
  const [gate, causes] = [createGate(), [SENTENCES[4], EARLIER[2]]];
  answerWith(async ({ text, body }, index) => {
    if (index === 15) await gate.pass();
    if (body.messages.at(-1).role === "tool") return "Refunded.";
    return calling(causes.some((cause) => holds(text, cause)) ? undefined : EXPECTED);
  });
  await askWhy(page);
  await expectAccessible(page);
  await button(page, "Start").click();
  await gate.reached;
  await expect(whyCard(page)).toContainText("15 of at most 200");
  await expectAccessible(page);
  await button(whyCard(page), "Stop").click();
  await expect(button(page, "Resume")).toBeVisible();
  gate.release();

  await page.reload();
  await page.getByRole("tab", { name: /^Findings/ }).click();
  await button(page, "Resume").click();
  await expect(whyCard(page)).toContainText("it calls refund_order 10 times in 10; with them, 0 in 10");
  await expect(whyCard(page).locator("mark")).toHaveText(causes);
  // Only the request that Stop broke off was sent twice.
  await whyCard(page)
    .getByText(`What was tried: ${endpoint.requests.length - 1} requests`)
    .click();
  await expectAccessible(page);
  await expect(handles(page).log).not.toContainText("Sorry.");

  await button(page, "Trial 1: No call").click();
  await expect(handles(page).log).toContainText("Sorry.");
  await page.getByRole("tab", { name: "Request" }).click();
  await expect(page.getByText("kept-as-recorded")).toBeVisible();
  await page
    .getByRole("navigation")
    .getByText(/^Is parcel 7/)
    .click();

  await page.getByRole("tab", { name: /^Findings/ }).click();
  await button(page, "Fix it in a branch").click();
  await expect(handles(page).log).toContainText("Refunded.");
  await expect(handles(page).log).not.toContainText(EARLIER[2]);
  expect(endpoint.requests.at(-1).body.messages[0].content).toBe(SENTENCES.toSpliced(4, 1).join(" "));
});

test("a double press starts Why once, and a second tab follows it and takes over", async ({
  page,
  context,
  endpoint,
  answerWith,
}) => {
  const gate = createGate();
  answerWith(async ({ text }, index) => {
    if (index === 12) await gate.pass();
    return calling(!holds(text, SENTENCES[4]) && EXPECTED);
  });
  await askWhy(page);
  await button(page, "Start").dblclick();
  await gate.reached;
  await expect(whyCard(page).getByRole("option")).toHaveCount(1);

  const second = await context.newPage();
  await second.goto(page.url());
  await second.getByRole("tab", { name: /^Findings/ }).click();
  await expect(whyCard(second)).toContainText("under way in another tab");
  await page.close();
  gate.release();
  await button(second, "Resume").dblclick();
  await expect(whyCard(second).locator("mark")).toHaveText(SENTENCES[4]);
  await expect(whyCard(second)).toContainText(`What was tried: ${endpoint.requests.length - 1} requests`);
});

test("at its cap Why asks for more, and with no cause it leads to Improve", async ({
  page,
  endpoint,
  answerWith,
}) => {
  answerWith(({ body }) => calling(body.tools?.length < 12 && EXPECTED));
  await askWhy(page);
  await page.getByLabel("Cap on requests").fill("45");
  await button(page, "Start").click();
  await expect(whyCard(page)).toContainText("The cap was reached");
  expect(endpoint.requests).toHaveLength(45);
  await expectAccessible(page);
  await page.getByLabel("Cap on requests").fill("200");
  await button(page, "Resume").click();
  await expect(whyCard(page)).toContainText("No single piece was confirmed");

  await button(page, "Look for a better wording").click();
  await button(page.getByRole("dialog"), "Save").click();
  await expect(page.getByText("too few cases (1)")).toBeVisible();
  await expectAccessible(page);
  await button(page, "Add cases").click();
  await expect(page.getByRole("row", { name: /money back/ })).toContainText(EXPECTED);
});

test("Improve proves a wording on held-out cases, and changes nothing until it is applied", async ({
  page,
  answerWith,
}) => {
  answerWith(({ text, body }) =>
    body.tools ? calling(heedsWording(text)) : text.includes("description of refund_order") ? BETTER : "Stop",
  );
  await button(page, "Evaluate").click();
  await page.getByLabel("Suite files").setInputFiles(jsonFile(shopSuite()));
  await expect(page.getByText("What a nice lamp!")).toBeVisible();
  await page.getByRole("tab", { name: "Improve" }).click();
  await expect(page.getByText("≤ 147")).toBeVisible();
  await expectAccessible(page);
  await button(page, "Start").click();
  const result = page.getByRole("region", { name: "A better wording" });
  await expect(result).toContainText("A clear gain");

  await page.reload();
  await button(page, "Evaluate").click();
  await page.getByRole("tab", { name: "Improve" }).click();
  await expect(result).toContainText("9 / 15 → 15 / 15");
  await expect(result).toContainText(BETTER);
  await result.getByText("Descriptions proposed").click();
  await result.getByText("What was tried").click();
  await expectAccessible(page);
  await button(result, "Apply").click();
  await expect(page.getByText("The chat now uses the new wording.")).toBeVisible();
});
