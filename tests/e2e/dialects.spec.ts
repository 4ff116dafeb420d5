import { chat, expect, handles, openSetupLink, test } from "../support/browser.ts";
import { expectAccessible } from "../support/chat-page.ts";
import { createGate, type Responder, startEndpoint } from "../support/scripted-endpoint.ts";

const hermesCall = (name, input) =>
  `<tool_call>\n${JSON.stringify({ name, arguments: input })}\n</tool_call>`;
const button = (page, name) => page.getByRole("button", { name, exact: true });
const LLAMA_SERVER = { models: [{ id: "scripted", owned_by: "llamacpp" }] };

async function chooseDialect(page, from, to) {
  await button(page, `Dialect: ${from}`).click();
  await page.getByRole("menuitemradio", { name: to, exact: true }).click();
}

test("a dialect is switched in mid-conversation, reaches llama-server with its grammar, and outlives a reload", async ({
  page,
}) => {
  const endpoint = await startEndpoint(
    [hermesCall("get_current_time", { time_zone: "Asia/Shanghai" }), "Evening.", "Still evening.", "Yes."],
    LLAMA_SERVER,
  );
  const sent = (index) => endpoint.requests[index].body;
  try {
    await openSetupLink(page, { endpoint: endpoint.url, dialect: "hermes" });
    await chat(page, "What time is it in Shanghai?", "Evening.");
    expect(sent(0).grammar).toContain("get_current_time");
    expect(sent(1).messages.at(-1).content).toMatch(/^<tool_response>\n/);
    await expect(handles(page).log).toContainText("XML (hermes)");

    await chooseDialect(page, "hermes", "invoke");
    await chat(page, "And now?", "Still evening.");
    expect(sent(2).messages[2].content).toContain('<invoke name="get_current_time">');
    expect(sent(2).grammar).not.toBe(sent(0).grammar);

    await page.reload();
    await expect(button(page, "Dialect: invoke")).toBeVisible();
    await page.getByRole("tab", { name: "Settings" }).click();
    await page.getByRole("switch", { name: "Constrain calls" }).uncheck();
    await chat(page, "Sure?", "Yes.");
    expect(sent(3)).not.toHaveProperty("grammar");
  } finally {
    await endpoint.close();
  }
});

test("an edited template does not follow into another dialect, and Undo brings both back", async ({
  page,
}) => {
  await page.goto("./?protocol=xml");
  await page.getByRole("tab", { name: "Settings" }).click();
  await page.getByText("XML template").click();
  const instructions = page.getByLabel("Instructions", { exact: true });
  await expect(instructions).toHaveValue(/<play_song>/);
  await instructions.fill("Mine. {{tools}}");
  await expect(page.getByText("Edited")).toBeVisible();

  await chooseDialect(page, "cline", "hermes");
  await expect(instructions).toHaveValue(/<tool_call>/);
  await button(page, "Undo").click();
  await expect(instructions).toHaveValue("Mine. {{tools}}");
  await expect(button(page, "Dialect: cline")).toBeVisible();
});

test("the best format is measured, goes on after a reload, and is applied only when picked", async ({
  page,
}) => {
  const gate = createGate();
  /** It knows one call, and only in Hermes's words. */
  const knowsHermes: Responder = async ({ body: { messages } }, index) => {
    if (index === 20) await gate.pass();
    const isAsked =
      JSON.stringify(messages[0]).includes("<args-json-object>") &&
      JSON.stringify(messages[1]).includes("Lisbon");
    return isAsked ? hermesCall("get_weather", { city: "Lisbon" }) : "Paris.";
  };
  const endpoint = await startEndpoint(knowsHermes);
  const dialog = page.getByRole("dialog", { name: "Find the best format" });
  const open = async (tab) => {
    await tab.getByRole("tab", { name: "Settings" }).click();
    await button(tab, "Find the best format…").click();
  };
  try {
    await openSetupLink(page, { endpoint: endpoint.url });
    await open(page);
    await expect(dialog).toContainText("Tests scripted on 18 short cases");
    expect(endpoint.requests).toEqual([]);
    await button(dialog, "Measure").click();
    await gate.reached;

    const other = await page.context().newPage();
    await other.goto("./");
    await open(other);
    await expect(other.getByRole("dialog")).toContainText("under way in another tab");
    await page.reload();
    gate.release();
    await expect(button(other, "Resume")).toBeVisible();
    await other.close();
    await open(page);
    await button(dialog, "Resume").click();
    await expect(dialog).toContainText("XML (hermes) passed the most cases: 4 of 18.");
    await expect(dialog).toContainText(/XML \(hermes\)\s*9% – 45%\s*22%/);
    expect(endpoint.requests).toHaveLength(91);
    await expectAccessible(page);
    await expect(handles(page).native).toBeChecked();

    await button(dialog, "Use XML (hermes)").click();
    await button(dialog, "See every trial").click();
    await expect(page.getByRole("table", { name: "Summary" })).toContainText("XML (qwen-coder)");
    await page.reload();
    await expect(button(page, "Dialect: hermes")).toBeVisible();
  } finally {
    await endpoint.close();
  }
});
