import { defaultSettings } from "../../dist/lib/agent/settings.js";
import { splitBody } from "../../dist/lib/wire/pieces.js";
import { cpuOnceIdle } from "./browser-use.mjs";
import { ms, sampleEach } from "./measure.mjs";
import { appearance, importText, launchBrowser, serve, SITE } from "./page.mjs";

const PARAMETERS = { type: "object", properties: { path: { type: "string" } } };
const TOOL = { name: "read_file", description: "Reads a file.", inputSchema: PARAMETERS };
const SYSTEM = "Read a file before you change it. ".repeat(200);

/** One run with a call on each turn. Its endpoint is silent on the cache, so every request has to be compared. */
function snapshotOfRun(turns, { recorded }) {
  const messages = [
    { id: "task", role: "user", content: [{ type: "text", text: "Tidy up." }], createdAt: 0 },
  ];
  const add = (message) => messages.push({ ...message, parentId: messages.at(-1).id, createdAt: 0 });
  const sent = [
    { role: "system", content: SYSTEM },
    { role: "user", content: "Tidy up." },
  ].map((message) => JSON.stringify(message));
  const tools = JSON.stringify([
    {
      type: "function",
      function: { name: TOOL.name, description: TOOL.description, parameters: PARAMETERS },
    },
  ]);
  const [exchanges, pieces] = [[], new Map()];

  for (let number = 1; number <= turns; number++) {
    const [id, input, output] = [
      `t${number}`,
      { path: `part-${number}.ts` },
      `${number} ${"code ".repeat(40)}`,
    ];
    const call = { toolCallId: id, toolName: TOOL.name };
    const usage = { inputTokens: 1700 + 90 * number, outputTokens: 20 };
    const turn = {
      protocol: "native",
      model: { id: "coder", source: "capture" },
      finishReason: "tool-calls",
    };
    add({
      id,
      role: "assistant",
      content: [{ type: "tool-call", ...call, input }],
      turn: { ...turn, setupId: "setup", usage, estimate: usage },
    });
    add({
      id: `r${number}`,
      role: "tool",
      content: [{ type: "tool-result", ...call, output, isError: false }],
    });
    if (!recorded) continue;

    const split = splitBody(`{"model":"coder","messages":[${sent.join()}],"tools":${tools}}`);
    for (const piece of split.pieces) pieces.set(piece.id, piece);
    const traffic = { url: "", requestHeaders: {}, response: "data: {}\n\n".repeat(200), arrivals: [] };
    exchanges.push({ id, messageId: id, bodyId: split.bodyId, ...traffic });
    const written = { id, type: "function", function: { name: TOOL.name, arguments: JSON.stringify(input) } };
    sent.push(JSON.stringify({ role: "assistant", tool_calls: [written] }));
    sent.push(JSON.stringify({ role: "tool", tool_call_id: id, content: output }));
  }
  const setups = [{ id: "setup", settings: { ...defaultSettings(), systemPrompt: SYSTEM }, tools: [TOOL] }];
  const wire = { exchanges, pieces: [...pieces.values()], rpc: [] };
  return JSON.stringify({ format: "wireloupe", version: 1, messages, setups, wire });
}

export default async function* overview() {
  const [browser, site] = await Promise.all([launchBrowser(), serve(SITE)]);

  const opening = async (turns, options) => {
    const viewport = { width: 1440, height: 900 };
    const page = await browser.newPage({ viewport, locale: "en-US", serviceWorkers: "block" });
    page.setDefaultTimeout(300_000);
    await page.goto(site.url);
    await importText(page, snapshotOfRun(turns, options));
    const lastCall = page.getByRole("log").getByText(`part-${turns}.ts`);
    await lastCall.waitFor();
    return async () => {
      await page.reload({ waitUntil: "networkidle" });
      await lastCall.waitFor();
      // The chat reads its own turns' requests as it opens, which is not the overview's cost.
      await cpuOnceIdle(browser);
      const shown = page.evaluate(appearance, "Calls or answer");
      const button = page.getByRole("button", { name: "Overview", exact: true });
      const start = await button.evaluate((element) => [performance.now(), element.click()][0]);
      return { time: (await shown) - start };
    };
  };

  for (const recorded of [false, true]) {
    const { large } = await sampleEach({ large: await opening(2000, { recorded }) });
    const kind = recorded ? "with a wire record" : "without a wire record";
    yield {
      measure: `Opening the overview of 2,000 turns ${kind}`,
      value: large.time,
      show: ms,
      bar: 3000,
      goal: 1000,
    };
  }
  await browser.close();
}
