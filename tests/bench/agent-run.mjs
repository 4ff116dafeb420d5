import { FILE, openAgentConversation, READ_FILE, replyAt, runAgent, startAgentModel } from "./agent.mjs";
import { heaps } from "./browser-use.mjs";
import { ratio } from "./measure.mjs";
import { appearance, connect, launchBrowser, serve, SITE, withPage } from "./page.mjs";
import { launchRecorder } from "./recorder.mjs";

const [EARLY, LATE] = [50, 500];
const MB = (bytes) => `${(bytes / 1e6).toFixed(1)} MB`;

async function runInPage(page, model) {
  await connect(page, (await serve(SITE)).url, model);
  await openAgentConversation(page, "A long run");
  await runAgent(page, LATE);
}

/** The same run by another program, through the recorder. */
async function watchInPage(page, model) {
  const recorder = await launchRecorder(model);
  await page.goto(recorder.page);
  const { name, description, inputSchema: parameters } = READ_FILE;
  const tools = [{ type: "function", function: { name, description, parameters } }];
  const messages = [{ role: "user", content: `Tidy up. turns=${LATE}` }];
  for (let turn = 1; turn <= LATE + 1; turn++) {
    const { text, call } = replyAt(turn);
    // An agent's tools take long enough for the page to draw each turn.
    const drawn = page.evaluate(appearance, turn > LATE ? "Finished." : call.input.path);
    // Its observer is in place once a later script has run.
    await page.evaluate("0");
    const body = JSON.stringify({ model: "bench", stream: true, messages, tools });
    await (await fetch(`${recorder.proxy}/v1/chat/completions`, { method: "POST", body })).text();
    await drawn;
    const written = {
      id: call.id,
      type: "function",
      function: { name, arguments: JSON.stringify(call.input) },
    };
    messages.push(
      { role: "assistant", content: text, tool_calls: [written] },
      { role: "tool", tool_call_id: call.id, content: FILE },
    );
  }
  await recorder.close();
}

const RUNS = [
  ["The page's memory at turn 500, over turn 50", runInPage],
  ["The page's memory at turn 500 of a watched agent, over turn 50", watchInPage],
];

export default async function* agentRun() {
  const browser = await launchBrowser();
  for (const [measure, drive] of RUNS) {
    const at = {};
    await withPage(browser, async (page) => {
      const model = await startAgentModel(async (turn) => {
        if (turn === EARLY || turn === LATE) at[turn] = await heaps(page);
      });
      await drive(page, model);
    });
    const [early, late] = [at[EARLY], at[LATE]];
    yield {
      measure,
      value: late.page.all / early.page.all,
      show: ratio,
      floor: MB(early.page.all),
      bar: 1.4,
      goal: 1.1,
    };
    const history = (LATE - EARLY) * JSON.stringify([replyAt(LATE), FILE]).length;
    yield {
      measure: "… what its worker's memory gains, over the text of those turns",
      value: (late.worker.all - early.worker.all) / history,
      show: ratio,
      floor: MB(history),
      bar: 10,
      goal: 5,
    };
  }
  await browser.close();
}
