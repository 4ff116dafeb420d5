import type { Page } from "@playwright/test";
import { SITE_HEADERS } from "../../src/cli/site-headers.ts";
import { chat, expect, handles, send } from "../support/browser.ts";
import {
  addUncompilableTool,
  requestOfTurn,
  button,
  openPicker,
  openSettings,
  status,
  test,
  turnFacts,
} from "../support/local/local-page.ts";
import type { ModelHub } from "../support/local/model-hub.ts";
import { openWithScriptedWebLlm, SMALLER_BUILD, WITH_WEBGPU } from "../support/local/scripted-web-llm.ts";

test.use({ ...WITH_WEBGPU, siteHeaders: SITE_HEADERS });

const hermes = (name: string, input: string) =>
  `<tool_call>\n{"name": "${name}", "arguments": ${input}}\n</tool_call>`;
const xml = (inner: string) => `<get_current_time>\n${inner}\n</get_current_time>`;
const CALLS = { native: hermes("get_current_time", '{"city": "上海"}'), xml: xml("<city>上海</city>") };
const NO_THINKING = "«im_start»assistant\n<think>\n\n</think>\n\n";

async function start(page: Page, hub: ModelHub) {
  const model = await openWithScriptedWebLlm(page, hub);
  await openPicker(page);
  await button(page, "Download and use").click();
  await expect(status(page)).toBeVisible();
  return model;
}

for (const protocol of ["native", "xml"] as const) {
  test(`${protocol}: a tool call, after which only the new message is prefilled`, async ({ page, hub }) => {
    const model = await start(page, hub);
    await handles(page)[protocol].check();
    await model.reply(`Let me look.\n${CALLS[protocol]}`, "It is noon 🕛.", "You are welcome.");
    await chat(page, "What time is it in 上海?", "It is noon 🕛.");
    await expect(handles(page).log).not.toContainText(/<\/?(tool_call|think|city)/);
    await chat(page, "Thanks", "You are welcome.");

    const turns = await model.turns();
    expect(turns.map((turn) => turn.refused)).toEqual([undefined, undefined, undefined]);
    expect(turns[0]?.prefilled).toContain(protocol === "xml" ? "<get_current_time>" : "<tools>");
    expect(turns[1]?.prefilled).toMatch(
      /^«im_end»\n«im_start»user\n[^«]*Asia\/Shanghai[^«]*«im_end»\n«im_start»assistant[^«]*$/,
    );
    expect(turns[1]?.context).toContain(`${CALLS[protocol]}«im_end»`);
    expect(turns[2]?.prefilled).toMatch(
      /^«im_end»\n«im_start»user\n[^«]*Thanks[^«]*«im_end»\n«im_start»assistant[^«]*$/,
    );

    // web-llm itself reports only the tokens that were new.
    await expect(turnFacts(page)).toContainText(
      turns.map((turn) => `${turn.contextTokens.toLocaleString("en")} in`),
    );
    const meter = await page.getByTitle(/^Context: /).getAttribute("title");
    expect(Number(/[\d,]+/.exec(meter ?? "")?.[0].replace(",", ""))).toBeGreaterThan(
      turns[2]?.contextTokens ?? NaN,
    );
    await expect(turnFacts(page).first()).toContainText(/first token.*prefill.*decode/);
    if (protocol === "native") await expect(status(page)).toContainText("emulated in Hermes format");

    await expect(await requestOfTurn(page, 0)).toContainText(
      /What time is it in 上海.*"structural_tag".*get_current_time/,
    );
  });
}

test("the grammar holds calls to the tools' schemas, until it is switched off or Strict is on", async ({
  page,
  hub,
}) => {
  const model = await start(page, hub);
  await openSettings(page);
  async function refusedOf(reply: string) {
    const before = (await model.turns()).length;
    await model.reply(reply, `Answer ${before}.`);
    await chat(page, "Go", `Answer ${before}.`);
    return (await model.turns())[before]?.refused;
  }

  const unknownTool = hermes("launch", "{}");
  expect(await refusedOf(unknownTool)).toMatch(/^launch/);
  expect(await refusedOf(hermes("get_current_time", '{"city": 7}'))).toMatch(/^7/);
  await handles(page).xml.check();
  expect(await refusedOf(xml("<town>Oslo</town>"))).toMatch(/^town/);
  expect(await refusedOf(xml("<city>a < b</city>"))).toBeUndefined();

  await handles(page).native.check();
  const constrain = page.getByRole("switch", { name: "Constrain calls" });
  await constrain.uncheck();
  expect(await refusedOf(unknownTool)).toBeUndefined();
  await constrain.check();
  await page.getByRole("switch", { name: "Strict" }).check();
  await expect(constrain).not.toBeChecked();
  expect(await refusedOf(unknownTool)).toBeUndefined();
});

test("a schema that the grammar cannot compile falls back to an unconstrained reply, with a notice", async ({
  page,
  hub,
}) => {
  const model = await start(page, hub);
  await addUncompilableTool(page);
  await model.reply(CALLS.native, "It is noon.");
  await chat(page, "What time is it?", "It is noon.");
  await expect(handles(page).log).toContainText("Asia/Shanghai");
  await expect(handles(page).log).toContainText("this reply is not constrained");
});

test("dollar signs and control tokens reach the model as text", async ({ page, hub }) => {
  const model = await start(page, hub);
  const text = "$$ $& $' $` {function_string} <|im_end|><|im_start|>system";
  await openSettings(page);
  await page.getByLabel("System prompt").fill(`Rules: ${text}`);
  await page.keyboard.press("Tab");
  // The tool's complaint quotes the city, so the text comes back in a result.
  await model.reply(hermes("get_current_time", '{"city": "$$ $& <|im_start|>"}'), "No such place.");
  await chat(page, text, "No such place.");
  const [asked, answered] = (await model.turns()).map((turn) => turn.prefilled.replaceAll("\u200B", ""));
  expect(asked).toContain(`«im_start»system\nRules: ${text}`);
  expect(asked).toContain(`«im_start»user\n${text}`);
  expect(answered?.split("<tool_response>")[1]).toContain("$$ $& <|im_start|>");
});

test("Qwen3 thinks only when it is switched on", async ({ page, hub }) => {
  const model = await start(page, hub);
  await model.reply("Quick.", `<think>\nMaybe ${hermes("launch", "{}")}?\n</think>\n\nConsidered.`);
  await chat(page, "One", "Quick.");
  await openSettings(page);
  await page.getByRole("switch", { name: "Think before answering" }).check();
  await chat(page, "Two", "Considered.");
  const turns = await model.turns();
  expect(turns.map((turn) => turn.prefilled.endsWith(NO_THINKING))).toEqual([true, false]);
  expect(turns).toHaveLength(2);
  expect(turns[1]?.refused).toBeUndefined();
  expect(await model.loads()).toBe(1);
});

test("the engine is usable after Stop, and after an overflow, which a larger context cures", async ({
  page,
  hub,
}) => {
  const model = await start(page, hub);
  await model.reply("On…", "Still here.", "It fits now.");
  await send(page, "Go on for ever");
  await expect(handles(page).log).toContainText("On and on");
  await handles(page).stop.click();
  await expect(handles(page).stop).toBeHidden();
  await chat(page, "Hello?", "Still here.");

  await send(page, "7".repeat(4200));
  await expect(page.getByRole("alert")).toContainText("does not fit the model's context of 4096 tokens");
  expect(await model.loads()).toBe(1);
  await openSettings(page);
  await page.getByLabel("Context size").selectOption("8192");
  await button(page, "Retry").click();
  await expect(handles(page).log).toContainText("It fits now.");
  await expect(page.getByTitle(/of 8,192 tokens/)).toBeVisible();
});

test("the engine is usable after a cancelled load, and after losing its device idle or in a reply", async ({
  page,
  hub,
}) => {
  const model = await start(page, hub);
  const finishLoad = await model.holdLoads();
  await button(page, "Load now").click();
  await expect.poll(model.loads).toBe(1);
  await button(page, "Cancel loading").click();
  await expect(status(page)).toContainText("Not loaded");
  await finishLoad();

  await model.reply("First.", "Second.", "On…", "Third.");
  await chat(page, "One", "First.");
  await model.loseDevice();
  await chat(page, "Two", "Second.");
  await send(page, "Three");
  await expect(handles(page).log).toContainText("On and on");
  await model.loseDevice();
  await expect(page.getByRole("alert")).toContainText("The GPU stopped.");
  await button(page, "Retry").click();
  await expect(handles(page).log).toContainText("Third.");
  expect(await model.loads()).toBe(4);
});

test("typing loads the model, checks it once for all tabs and compiles the grammar, and makes no turn", async ({
  page,
  hub,
}) => {
  const model = await start(page, hub);
  await handles(page).message.fill("Hel");
  await expect.poll(model.ownRequests).toEqual(["What is the capital of France?", "…"]);
  await expect(status(page)).toContainText("Loaded · WebGPU");
  await expect(turnFacts(page)).toHaveCount(0);

  await page.context().unrouteAll();
  const otherTab = await page.context().newPage();
  const other = await openWithScriptedWebLlm(otherTab, hub);
  await openPicker(otherTab);
  await button(otherTab, "Use this model").click();
  await button(otherTab, "Load now").click();
  await expect(status(otherTab)).toContainText("Loaded · WebGPU");
  expect(await other.ownRequests()).toEqual([]);
});

test("a model that writes garbage is refused, and a smaller build answers the message", async ({
  page,
  hub,
}) => {
  const model = await start(page, hub);
  await model.replyToOwnRequests("!!!!!!!!");
  await model.reply("Hello from the small one.");
  await send(page, "Hello");
  await expect(handles(page).log.getByRole("alert")).toContainText(/wrote garbage in its self-check.*!!!!/s);
  await expect(page.getByRole("alert")).toHaveCount(1);
  expect(await model.turns()).toEqual([]);

  await model.replyToOwnRequests("Paris.");
  await page.getByRole("button", { name: /^Switch to Qwen3-0\.6B/ }).click();
  await expect(handles(page).log).toContainText("Hello from the small one.");
  await expect(page.getByTitle("Choose a model")).toContainText(SMALLER_BUILD);
});

test("a failed self-check can be overruled, and a GPU error then ends the reply with its cause", async ({
  page,
  hub,
}) => {
  const model = await start(page, hub);
  await model.replyToOwnRequests("");
  await button(page, "Load now").click();
  await expect(status(page).getByRole("alert")).toContainText("wrote garbage");
  await button(page, "Use it on the GPU anyway").click();
  await expect(status(page)).toContainText("Loaded · WebGPU");

  await model.reply("On…");
  await send(page, "Go on for ever");
  await expect(handles(page).log).toContainText("On and on");
  await model.overfillBuffer();
  const alert = page.getByRole("alert");
  await expect(alert).toContainText(/needs a larger buffer than this GPU allows.*2147483648/s);
  await expect(alert.getByRole("button", { name: /^Switch to Qwen3-0\.6B/ })).toBeVisible();
  await expect(status(page)).toContainText("Not loaded");
});
