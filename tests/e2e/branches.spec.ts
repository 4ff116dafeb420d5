import { readFileSync } from "node:fs";
import fc from "fast-check";
import { chat, expect, handles } from "../support/browser.ts";
import { button, chooseFromMenu, expectAccessible, importMessages, test } from "../support/chat-page.ts";

const TIME_CALL = { toolCalls: [{ name: "get_current_time", input: { city: "Oslo" } }] };
const replies = (page) => page.locator("article[data-role=assistant]");
const idle = (page) => expect(handles(page).stop).toBeHidden();
const fromMenu = (page, turn, item) => chooseFromMenu(page, button(turn, "More actions"), item);

async function returnTo(page, turn, name) {
  await fromMenu(page, turn, "Name this point");
  await page.getByRole("dialog").getByLabel("Name").fill(name);
  await button(page.getByRole("dialog"), "Save").click();
  await chooseFromMenu(page, button(page, "Return to a named point"), name);
  await expect(page.getByText(`Back at “${name}”`)).toBeVisible();
}

async function editResult(page, turn, text) {
  await fromMenu(page, turn, "Edit the result");
  await page.getByRole("dialog").getByRole("textbox").fill(text);
  await button(page, "Run from here").click();
}

test("a point's later messages and an edited result's original are each one press away, and on the map", async ({
  page,
  model,
}) => {
  model.enqueue(TIME_CALL, "It is noon.", "Second answer", "It is late.");
  const { log } = handles(page);
  await chat(page, "Time?", "It is noon.");
  await chat(page, "Second question", "Second answer");
  await returnTo(page, replies(page).nth(1), "Noon");
  await expect(log).toContainText("Messages after this point: 2");
  await button(page, "Show them").click();
  await expect(log).toContainText("Second answer");

  await editResult(page, replies(page).first(), "Midnight");
  await expect(log).toContainText(/Edited.*Midnight.*It is late\./s);
  await button(page, "Previous branch").click();
  await expect(log).toContainText("Second answer");
  await expect(button(page, "Next branch")).toBeFocused();

  await button(page, "Map of the branches").click();
  const stretches = page.getByRole("dialog").getByRole("listitem");
  await expect(stretches).toHaveText([/Time\?/, /Midnight.*It is late/, /Second answer.*Noon/]);
  await expectAccessible(page);
  await stretches.nth(1).getByRole("button").click();
  await expect(log).toContainText("It is late.");
});

test("a switch early in a long conversation stays under the pointer", async ({ page }) => {
  await page.goto("./");
  await importMessages(
    page,
    Array.from({ length: 96 }, (_, at) => ({
      role: at % 2 ? "assistant" : "user",
      content: [{ type: "text", text: `Message ${at}.` }],
    })),
  );
  // A real click would scroll to the button first, and that loads the messages and takes the button away.
  await page.getByRole("button", { name: /^Show earlier/ }).dispatchEvent("click");
  const early = replies(page).filter({ hasText: "Message 31." });
  await button(early, "Edit").click();
  await page.getByLabel("Edited text").fill("Changed.");
  await button(page, "Save").click();
  await expect(replies(page).last()).toContainText(/Edited.*Changed\./s);
  const top = async () => Math.round((await button(page, "Previous branch").boundingBox()).y);
  await button(page, "Previous branch").scrollIntoViewIfNeeded();
  const before = await top();
  await button(page, "Previous branch").click();
  await expect(handles(page).log).toContainText("Message 32.");
  await expect.poll(top).toBe(before);
});

test("after random edits, regenerations, points, comparisons and reloads, the chat's controls reach every message", async ({
  page,
  model,
}) => {
  test.slow();
  let count = 0;
  // Each message that can be told apart has a number between stars of its own.
  const mark = () => `★${++count}★`;
  const answer = ({ body }) =>
    body.tools && count % 2 && body.messages.at(-1).role === "user" ? { ...TIME_CALL, text: mark() } : mark();
  model.enqueue(...Array.from({ length: 100 }, () => answer));
  const { log } = handles(page);
  /** Waits until the chat has what `act` brings about. */
  async function run(act) {
    await act();
    await expect.poll(async () => (await log.innerText()).includes(`★${count}★`)).toBe(true);
    await idle(page);
  }
  const asked = (act) =>
    run(async () => {
      const before = model.requests.length;
      await act();
      await expect.poll(() => model.requests.length).toBeGreaterThan(before);
    });
  const steps = {
    send: () =>
      asked(() =>
        handles(page)
          .message.fill(mark())
          .then(() => handles(page).message.press("Enter")),
      ),
    regenerate: (turn) => asked(() => button(turn, "Regenerate").click()),
    async edit(turn) {
      await button(turn, "Edit").click();
      await page.getByLabel("Edited text").fill(mark());
      await run(() => button(page, "Save").click());
    },
    async result() {
      const turn = replies(page)
        .filter({ has: page.locator(".tool-result") })
        .first();
      await ((await turn.count()) ? asked(() => editResult(page, turn, mark())) : steps.send());
    },
    point: (turn) => returnTo(page, turn, `Point ${++count}`),
    async compare(turn) {
      await fromMenu(page, turn, "Compare from here");
      await button(page, "Run side by side").click();
      for (const column of [0, 1]) await expect(button(page, "Go on with this").nth(column)).toBeEnabled();
      await button(page, "Go on with this").last().click();
      await idle(page);
    },
    reload: () => page.reload(),
  };
  const names = [...Object.keys(steps), "send", "regenerate", "point"];
  const [[order, picks]] = fc.sample(
    fc.tuple(fc.shuffledSubarray(names, { minLength: names.length }), fc.infiniteStream(fc.nat())),
    { seed: Number(process.env.SEED ?? 1), numRuns: 1 },
  );
  await steps.send();
  for (const name of order) {
    await expect(replies(page).first()).toBeVisible();
    await steps[name](replies(page).nth(picks.next().value % (await replies(page).count())));
  }

  const reached = new Set();
  const marksIn = (text) => text.match(/★\d+★/g) ?? [];
  const switches = page.locator(".branch-switch");
  async function press(control) {
    const before = await log.innerText();
    await control.click();
    await expect.poll(() => log.innerText()).not.toBe(before);
  }
  /** Goes through every alternative of the switch at this depth, and of all that come below each. */
  async function explore(depth) {
    if (await button(page, "Show them").isVisible()) await press(button(page, "Show them"));
    for (const found of marksIn(await log.innerText())) reached.add(found);
    if ((await switches.count()) <= depth) return;
    const [previous, next] = ["Previous branch", "Next branch"].map((name) =>
      button(switches.nth(depth), name),
    );
    while (await previous.isEnabled()) await press(previous);
    for (await explore(depth + 1); await next.isEnabled(); await explore(depth + 1)) await press(next);
  }
  await expect(replies(page).first()).toBeVisible();
  await explore(0);

  const download = page.waitForEvent("download");
  await chooseFromMenu(page, handles(page).export, "Snapshot");
  const stored = new Set(marksIn(readFileSync(await (await download).path(), "utf8")));
  expect(stored.size).toBeGreaterThan(10);
  expect(reached).toEqual(stored);
});
