import { expect, test } from "vitest";
import { agentLog, type LoggedTurn } from "../../support/agent-log.ts";
import { withImported } from "./set-up.ts";

type Change = (turn: LoggedTurn) => void;

const from =
  (number: number, change: Change): Change =>
  (turn) => {
    if (turn.number >= number) change(turn);
  };
const TUESDAY: Change = (turn) => (turn.system = turn.system.replace("Monday", "Tuesday"));
const UNUSED = { name: "deploy", description: "Deploys the site to a region. ".repeat(100) };

async function overviewOf(change?: Change) {
  const worker = await withImported(agentLog(20, change));
  const { rows, unusedTools } = await worker.overview.rows(worker.id);
  const found = rows.flatMap(({ number, findings }) =>
    findings.flatMap(({ title, explanation }) => (explanation ? `${number}: ${title}. ${explanation}` : [])),
  );
  return { ...worker, rows, unusedTools, found };
}

test.each<[string, Change | undefined]>([
  ["only grows", undefined],
  ["reports its hits", (turn) => (turn.cached = 1)],
  ["has an endpoint that caches nothing", (turn) => (turn.cached = 0)],
  [
    "moves a cache mark along, making a block of the text that has it",
    ({ messages }) => {
      for (const message of [messages.at(-1)!, messages.at(-15) ?? messages[0]!])
        if (typeof message.content === "string")
          message.content = [{ type: "text", text: message.content, cache_control: { type: "ephemeral" } }];
    },
  ],
  [
    "opens its prompt with a billing line",
    (turn) => (turn.system = `x-anthropic-billing-header: cch=${turn.number}\n${turn.system}`),
  ],
  [
    "changes its prompt, and is served from the cache all the same",
    (turn) => {
      turn.cached = 1;
      from(15, TUESDAY)(turn);
    },
  ],
])("a run that %s has no finding", async (_, change) => {
  const { rows, unusedTools } = await overviewOf(change);
  expect(rows).toHaveLength(20);
  expect(rows.filter(({ findings, isProblem }) => findings.length > 0 || isProblem)).toEqual([]);
  expect(unusedTools).toBeUndefined();
});

test.each<[string, Change, RegExp]>([
  [
    "a line of the system prompt",
    from(15, TUESDAY),
    /^15: A change of the system prompt.* Line 2 was “Today is Monday.” and is now “Today is Tuesday.”. No cache can/,
  ],
  [
    "the same, with what the endpoint reported",
    (turn) => {
      turn.cached = turn.number === 15 ? 0 : 1;
      from(15, TUESDAY)(turn);
    },
    /^15: A change of the system prompt.* Of the (\d+) tokens sent before, the endpoint read \1 again/,
  ],
  [
    "the tools' order",
    from(15, ({ tools }) => tools.reverse()),
    /^15: The order of the tools.* list_folder now stands where read_file stood/,
  ],
  ["a tool that went", from(15, ({ tools }) => tools.pop()), /^15: .* No longer on offer: list_folder/],
  [
    "a tool's description",
    from(15, ({ tools }) => (tools[1]!.description = "Names entries.")),
    /^15: .* The definition of list_folder changed/,
  ],
  [
    "an edited result",
    from(15, ({ messages }) => (messages[4]!.content = "[pruned]")),
    /^15: An edited earlier message.* role tool read “export const part2 .* now reads “\[pruned\]”/,
  ],
  [
    "a pause",
    (turn) => {
      turn.cached = turn.number === 15 ? 0 : 1;
      if (turn.number >= 15) turn.startedAt += 600_000;
    },
    /^15: The cached prefix had probably expired. The request came 10 minutes after/,
  ],
  [
    "a miss with no cause in sight",
    (turn) => (turn.cached = turn.number === 15 ? 0 : 1),
    /^15: The cached prefix was not reused/,
  ],
  [
    "a result that fills the prompt",
    (turn) => turn.number === 15 && (turn.result = "a line of the log\n".repeat(4000)),
    /^15: The result of read_file fills \d\d% of the prompt/,
  ],
])("the overview and the inspector name %s, and the chat does not", async (_, change, says) => {
  const { found, rows, inspector, id } = await overviewOf(change);
  expect(found).toEqual([expect.stringMatching(says)]);
  const place = { conversationId: id, messageId: rows[14]!.messageId };
  expect((await inspector.findings(place)).findings).toMatchObject(rows[14]!.findings);
  expect((await inspector.news(place)).findings).toEqual([]);
});

test("a prefix that breaks on every turn is one problem", async () => {
  const { rows, found } = await overviewOf(
    (turn) => (turn.system = `Now: ${turn.startedAt}\n${turn.system}`),
  );
  expect(found).toHaveLength(19);
  expect(rows.filter(({ isProblem }) => isProblem).map(({ number }) => number)).toEqual([2]);
});

test("a tool that is never called is named with what it cost over the run", async () => {
  const { overview, conversations, id } = await overviewOf(({ tools }) => tools.push(UNUSED));
  await conversations.changeSettings(id, { prices: { input: 2, output: 8 } });
  const { title, tools = [] } = (await overview.rows(id)).unusedTools ?? {};
  expect(title).toBe("2 tools were paid for and never used");
  expect(tools.map(({ key, turns }) => [key, turns])).toEqual([
    ["deploy", 20],
    ["list_folder", 20],
  ]);
  expect(tools[0]!.tokens / 20).toBeGreaterThan(700);
  expect(tools[0]!.dollars).toBeCloseTo((tools[0]!.tokens * 2) / 1e6, 10);
});

test("one call, however late, makes a tool used", async () => {
  const { unusedTools } = await overviewOf((turn) => {
    turn.tools.push(UNUSED);
    if (turn.number === 19) turn.call.name = UNUSED.name;
  });
  expect(unusedTools).toBeUndefined();
});

test("a server that cuts another agent's prompt is one problem, marked on every turn that it lasts", async () => {
  const log = agentLog(6, (turn) => (turn.system = turn.system.repeat(4)));
  const { overview, id } = await withImported(
    log.replace(/(prompt_tokens\\":)\d+/g, (_, name) => `${name}2048`),
  );
  const { rows } = await overview.rows(id);
  const cut = rows.filter(({ findings }) => findings.some(({ title }) => title.includes("truncated")));
  expect(cut.map(({ isProblem }) => isProblem)).toEqual([true, false, false, false, false, false]);
});
