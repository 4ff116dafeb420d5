import { chat, expect, handles, send } from "../support/browser.ts";
import { button, chooseFromMenu, importMessages, test } from "../support/chat-page.ts";
import { createGate, errorReply } from "../support/scripted-endpoint.ts";

const PIXEL =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

test("Enter sends, but not with Shift or while an input method is composing", async ({ page, model }) => {
  const { message, log } = handles(page);
  const input = await page.context().newCDPSession(page);
  await message.focus();
  await input.send("Input.imeSetComposition", { text: "shang", selectionStart: 5, selectionEnd: 5 });
  await input.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode: 13 });
  await input.send("Input.insertText", { text: "上海" });
  // Safari's Enter comes after the composition has ended.
  await message.dispatchEvent("keydown", { key: "Enter", keyCode: 229 });
  await message.press("Shift+Enter");
  await message.pressSequentially("now");
  await expect(message).toHaveValue("上海\nnow");

  model.enqueue("Noon");
  await message.press("Enter");
  await expect(log).toContainText("Noon");
  await expect(message).toHaveValue("");
  expect(model.requests.map(({ body }) => body.messages.at(-1).content)).toEqual(["上海\nnow"]);
});

test("a tool card fills in as its call streams, and Stop keeps what has arrived @firefox", async ({
  page,
  model,
}) => {
  const { log, stop, xml } = handles(page);
  const [inCall, inAnswer] = [createGate(), createGate()];
  model.enqueue(
    {
      text: [
        "<thinking>A clock is needed.</thinking><get_current_time><city>Tokyo</ci",
        inCall,
        "ty></get_current_time>",
      ],
    },
    { text: ["It is about", inAnswer, " noon."] },
    " noon, as I was saying.",
  );
  await xml.check();
  await send(page, "Time?");
  await expect(log.getByRole("definition")).toHaveText("Tokyo");
  await expect(log).toContainText("Streaming");
  await expect(log).not.toContainText("<");

  inCall.release();
  await expect(log).toContainText("Asia/Tokyo");
  await expect(log).toContainText("It is about");
  await log.getByText("Reasoning").click();
  await expect(log).toContainText("A clock is needed.");
  await stop.click();
  await expect(stop).toBeHidden();
  await expect(log).toContainText("It is about");
  await button(page, "Resume").click();
  await expect(log).toContainText("as I was saying");
});

test("what is sent during a run waits for its end, and only finished replies are announced", async ({
  page,
  model,
}) => {
  const { log, message } = handles(page);
  const announcer = page.locator("main [aria-live=polite][aria-atomic]");
  const gate = createGate();
  model.enqueue({ text: ["First ", gate, "answer"] }, "Second answer");
  await send(page, "One");
  await expect(log).toContainText("First");
  await expect(log).toHaveAttribute("aria-live", "off");
  await expect(announcer).toHaveText("");
  await send(page, "Two");
  await expect(page.getByText("Queued")).toBeVisible();
  await expect(message).toHaveValue("Two");
  gate.release();
  await expect(announcer).toHaveText("Second answer");
  expect(model.requests[1].body.messages.slice(-2).map(({ content }) => content)).toEqual([
    "First answer",
    "Two",
  ]);
});

test("each failure comes with its way on: Retry, the switch to XML, guidance", async ({ page, model }) => {
  const { log, xml, message } = handles(page);
  model.enqueue(
    errorReply(401, "Incorrect API key provided."),
    errorReply(400, "This model does not support tools"),
    "Fine in XML",
  );
  await send(page, "Hello");
  await expect(log.getByRole("alert")).toContainText("key");
  await button(page, "Retry").click();
  await button(page, "Switch to XML").click();
  await expect(log).toContainText("Fine in XML");
  await expect(xml).toBeChecked();
  await expect(log.getByRole("alert")).toBeHidden();
  expect(model.requests[2].body.tools).toBeUndefined();

  const careless = "<get_current_time></get_current_time>";
  model.enqueue(careless, careless, careless, "Understood");
  await send(page, "Time?");
  await button(page, "Go on with guidance").click();
  await expect(message).toBeFocused();
  await chat(page, "Name a city", "Understood");
});

test("Plan mode, the context meter, the compaction marker and structured output", async ({ page, model }) => {
  const { log } = handles(page);
  await page.getByRole("radio", { name: "Plan", exact: true }).check();
  model.enqueue({ text: "A plan", usage: { input: 1200, output: 34 } });
  await chat(page, "Think", "A plan");
  expect(JSON.stringify(model.requests[0].body.messages)).toMatch(/plan mode/i);
  await page.getByRole("radio", { name: "Act", exact: true }).check();

  await button(page, "Context: 1,234 tokens, limit unknown").click();
  await page.getByLabel("Context limit").fill("2000");
  await page
    .getByRole("complementary")
    .locator("summary", { hasText: /output/i })
    .click();
  await page.getByLabel("Output schema").fill('{"type":"object","properties":{"n":{"type":"number"}}}');
  await page.getByLabel("Output schema").blur();
  await expect(button(page, "Context: 1,234 of 2,000 tokens")).toBeVisible();
  await expect(button(page, "Remove the schema")).toBeVisible();

  const result = (n: number) => ({ toolCalls: [{ name: "submit_result", input: { n } }] });
  model.enqueue(result(1), result(2));
  await chat(page, "word ".repeat(900), '"n": 1');
  await chat(page, "Again", '"n": 2');
  await expect(log).toContainText("The model's view begins here");
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await button(page, "Copy the JSON").click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe('{\n  "n": 2\n}');
});

test("images and text files are pasted, dropped or picked, and others are refused by name", async ({
  page,
  model,
}) => {
  const { message, log } = handles(page);
  await message.evaluate((box, pixel) => {
    const holding = (file: File) => {
      const data = new DataTransfer();
      data.items.add(file);
      return data;
    };
    const image = new File([Uint8Array.from(atob(pixel), (byte) => byte.charCodeAt(0))], "dot.png");
    const options = { bubbles: true, cancelable: true };
    box.dispatchEvent(new ClipboardEvent("paste", { ...options, clipboardData: holding(image) }));
    box.dispatchEvent(
      new DragEvent("drop", { ...options, dataTransfer: holding(new File(["x"], "spare.txt")) }),
    );
  }, PIXEL);
  await button(page, "Remove spare.txt").click();
  const choosing = page.waitForEvent("filechooser");
  await chooseFromMenu(page, button(page, "Attach"), "Images or text files");
  await (
    await choosing
  ).setFiles([
    { name: "a.zip", mimeType: "application/zip", buffer: Buffer.from([80, 75, 3, 4, 0, 0]) },
    { name: "notes.txt", mimeType: "text/plain", buffer: Buffer.from("第一行") },
  ]);
  await expect(page.getByRole("alert")).toContainText("a.zip is neither text nor");
  await expect(button(page, "Remove notes.txt")).toBeVisible();

  model.enqueue("Seen");
  await chat(page, "Look", "Seen");
  const sent = JSON.stringify(model.requests[0].body.messages);
  expect(sent).toContain(`data:image/png;base64,${PIXEL}`);
  expect(sent).toContain("第一行");
  expect(sent).not.toContain("spare.txt");
  await expect(log.getByRole("img", { name: "dot.png" })).toBeVisible();
});

test("scrolling follows the stream until the user scrolls up", async ({ page, model }) => {
  const { log, stop } = handles(page);
  const gate = createGate();
  const lines = (name: string) => Array.from({ length: 80 }, (_, index) => `${name} ${index}.\n\n`);
  model.enqueue({ text: [...lines("Early"), gate, ...lines("Late")] });
  await send(page, "Go");
  await expect(log.getByText("Early 79.")).toBeInViewport();
  await log.getByText("Early 79.").hover();
  await page.mouse.wheel(0, -100_000);
  await expect(log.getByText("Early 0.")).toBeInViewport();
  gate.release();
  await expect(stop).toBeHidden();
  await expect(log).toContainText("Late 79.");
  await expect(log.getByText("Early 0.")).toBeInViewport();
  await button(page, "Jump to the end").click();
  await expect(log.getByText("Late 79.")).toBeInViewport();
});

test("a long run lets go of what has scrolled away, but not while that is being read", async ({
  page,
  model,
}) => {
  const { log } = handles(page);
  const turns = log.locator("article[data-role=assistant]");
  const [reading, following] = [createGate(), createGate()];
  // Each turn is five messages.
  const step = (number, ...wait) => ({
    text: [...wait, `Step ${number}.`],
    toolCalls: ["Oslo", "Lima", "Cairo", `UTC+${number % 12}`].map((city) => ({
      name: "get_current_time",
      input: { city },
    })),
  });
  const steps = (from, count) => Array.from({ length: count }, (_, index) => step(from + index));
  model.enqueue(...steps(1, 16), step(17, reading), ...steps(18, 4), step(22, following), "Done.");
  await send(page, "Go");
  await expect(log.getByText("Step 16.")).toBeAttached({ timeout: 60_000 });
  await expect(button(page, "Jump to the end")).toBeHidden();
  expect(await turns.count()).toBeLessThanOrEqual(13);
  await expect(log).not.toContainText("Step 1.");

  await page.locator(".chat-scroller").hover();
  await page.mouse.wheel(0, -100_000);
  await expect(log).toContainText("Step 1.");
  reading.release();
  await expect(turns).toHaveCount(22);

  await button(page, "Jump to the end").click();
  following.release();
  await expect(log.getByText("Done.")).toBeInViewport();
  expect(await turns.count()).toBeLessThanOrEqual(13);
});

test("the inspector stays on the chosen turn when a regenerated run lets go of it", async ({
  page,
  model,
}) => {
  const { log } = handles(page);
  const turns = log.locator("article[data-role=assistant]");
  const step = (number) => ({
    toolCalls: ["Oslo", "Lima", "Cairo", `UTC+${number}`].map((city) => ({
      name: "get_current_time",
      input: { city },
    })),
  });
  model.enqueue("First.", "Second.", ...Array.from({ length: 13 }, (_, at) => step(at)), "Done.");
  await chat(page, "One", "First.");
  await chat(page, "Two", "Second.");
  await button(turns.first(), "Inspect").click();
  await button(turns.last(), "Regenerate").click();
  await expect(log.getByText("Done.")).toBeInViewport({ timeout: 60_000 });
  await expect(log).not.toContainText("First.");
  await expect(page.getByRole("heading", { name: "Turn 1 of 15" })).toBeVisible();
});

test("a long conversation opens at its end, and loads what is earlier without losing the place", async ({
  page,
}) => {
  const { log } = handles(page);
  await page.goto("./");
  await importMessages(
    page,
    Array.from({ length: 300 }, (_, index) => ({
      role: index % 2 ? "assistant" : "user",
      content: [{ type: "text", text: `Line ${index}.` }],
    })),
  );
  await expect(log.getByText("Line 299.")).toBeInViewport();
  await expect(log.getByRole("article")).toHaveCount(40);
  await log.getByText("Line 299.").hover();
  await page.mouse.wheel(0, -100_000);
  await expect(log.getByText("Line 221.")).toBeAttached();
  await expect(log.getByText("Line 260.")).toBeInViewport();
});

test("what a model writes is drawn as markdown, and can neither run nor fetch anything", async ({
  page,
  model,
}) => {
  const { log } = handles(page);
  const origin = new URL(model.url).origin;
  const literal = [
    "List<Reading>",
    "<script>document.title = 'ran'</script>",
    `<img src="${origin}/tag.png" onerror="document.title = 'ran'">`,
    `<iframe src="${origin}/frame"></iframe>`,
    "[press](javascript:alert(1))",
  ];
  const rich = [
    `![chart](${origin}/markdown.png)`,
    "| a | b |\n| - | - |\n| 1 | 2 |",
    "```js\nconst x = 1;\n```",
    "$e^{i\\pi}$",
    "**注意：**结束",
  ];
  model.enqueue(
    { toolCalls: [{ name: "get_current_time", input: { city: literal[2] } }] },
    [...literal, ...rich].join("\n\n"),
  );
  await chat(page, literal[1], "结束");
  for (const text of literal) await expect(log.getByRole("article").last()).toContainText(text);
  await expect(log.getByRole("cell", { name: "2", exact: true })).toBeVisible();
  await expect(log.locator(".hljs-keyword")).toHaveText("const");
  await expect(log.locator(".katex")).toBeVisible();
  await expect(log.getByRole("strong").last()).toHaveText("注意：");
  await expect(log.getByRole("link", { name: /chart/ })).toHaveAttribute("href", `${origin}/markdown.png`);
  await expect(log.locator("script, iframe, img, a[href^=javascript]")).toHaveCount(0);
  expect(await page.title()).not.toBe("ran");
  expect(model.traffic.map(({ path }) => path).filter((path) => /png|frame/.test(path))).toEqual([]);
});
