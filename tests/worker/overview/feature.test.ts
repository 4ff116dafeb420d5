import { expect, test, vi } from "vitest";
import { createMessage, type Message } from "../../../src/agent/message.ts";
import { API_NAMES } from "../../../src/apis/index.ts";
import { TurnReader } from "../../../src/worker/inspector/turn-reader.ts";
import overviewFeature from "../../../src/worker/overview/feature.ts";
import { agentLog } from "../../support/agent-log.ts";
import { errorReply } from "../../support/scripted-endpoint.ts";
import { setUp, TIME_CALL } from "../inspector/set-up.ts";
import { call, result, snapshotOf, text, withImported } from "./set-up.ts";

const BAD_AT_24 = agentLog(60, (turn) => {
  if (turn.number === 24) turn.call.input = { file: "src/part-24.ts" };
});

test("the one problem of a long run is its bad call, as the inspector tells it", async () => {
  const { overview, inspector, id } = await withImported(BAD_AT_24);
  const { rows } = await overview.rows(id);
  const problems = rows.filter(({ isProblem }) => isProblem);
  expect(rows).toHaveLength(60);
  expect(problems).toMatchObject([
    { number: 24, outcome: "bad-call", calls: [{ tool: "read_file", input: "file: src/part-24.ts" }] },
  ]);
  const { messageId, findings } = problems[0]!;
  expect(findings).not.toEqual([]);
  expect((await inspector.findings({ conversationId: id, messageId })).findings).toMatchObject(findings);
  expect(JSON.stringify(await inspector.findings({ conversationId: id, messageId }))).not.toContain(
    "was told",
  );
  expect(await overview.matching(id, "PART24 some")).toEqual([messageId]);
});

test("an edit late in a long run is found among the exchanges that were read ahead", async () => {
  const log = agentLog(60, ({ number, messages }) => {
    // Only in its spacing, so that it stays on the same branch.
    if (number >= 58) messages[0]!.content = "Tidy the project.\n";
  });
  const { overview, id } = await withImported(log);
  const { rows } = await overview.rows(id);
  expect(rows.filter(({ isProblem }) => isProblem)).toMatchObject([
    { number: 58, findings: [{ title: "An edited earlier message broke the cached prefix" }] },
  ]);
});

test("of sixty requests one is rebuilt, and the branch is never copied", async () => {
  const { overview, host, id } = await withImported(BAD_AT_24);
  const conversation = await host.conversations.get(id);
  const rebuild = vi.spyOn(TurnReader.of(conversation), "withRequest");
  const copy = vi.spyOn(conversation.tree, "branchTo");
  await overview.rows(id);
  expect([rebuild.mock.calls.length, copy.mock.calls.length]).toEqual([1, 0]);
});

test("rows that were made as the branch grew are those of the whole branch", async () => {
  const { overview, host, id } = await withImported(BAD_AT_24);
  const { conversation, messages, ...rest } = await (await host.conversations.get(id)).data();
  const growing = await host.conversations.add({
    ...rest,
    conversation: { ...conversation, leafId: undefined },
    messages: [],
  });
  let { edition, rows } = await overview.rows(growing.id);
  for (const message of messages) {
    growing.add(message);
    const update = await overview.rows(growing.id, { edition, count: rows.length });
    expect(update.edition).toBe(edition);
    expect(update.rows.length).toBeLessThanOrEqual(2);
    rows = [...rows.slice(0, update.from), ...update.rows];
  }
  expect(rows).toEqual((await overview.rows(id)).rows);
});

test("another branch replaces the rows", async () => {
  const { overview, host, id } = await withImported(BAD_AT_24);
  const { edition, rows } = await overview.rows(id);
  const conversation = await host.conversations.get(id);
  const { parentId } = conversation.message(rows[23]!.messageId);
  const other: Message = { ...createMessage("assistant", "I give up."), parentId };
  conversation.add(other, true);
  const update = await overview.rows(id, { edition, count: rows.length });
  expect([update.from, update.rows.length, update.rows.at(-1)?.text]).toEqual([0, 24, "I give up."]);
});

test.each([
  ["ENOENT: no such file or directory, access 'config.js'", true],
  ["Error: timed out", true],
  ["FileNotFoundError: [Errno 2]", true],
  ["Error executing tool remove: gone", true],
  ["Traceback (most recent call last):", true],
  ["An error occurred while running the tool.", true],
  ["错误：文件不存在", true],
  ["Error handling is in src/errors.ts", false],
  ["errors: 0", false],
  ["app.log:3: Error: timed out", false],
])("another agent's unmarked result %j is a problem: %s", async (output, isProblem) => {
  const { overview, id } = await withImported(
    snapshotOf(
      ["user", text("Clean up.")],
      ["assistant", call("remove", {})],
      ["tool", result("remove", output)],
    ),
  );
  const findings = isProblem
    ? [{ severity: "warning", title: "The result of remove looks like an error" }]
    : [];
  expect((await overview.rows(id)).rows).toMatchObject([{ outcome: "called", isProblem, findings }]);
});

test("a transcript without figures gets estimates that say so", async () => {
  const { overview, id } = await withImported(
    snapshotOf(
      ["user", text("Clean up.")],
      ["assistant", call("remove", { path: "a" })],
      ["tool", result("remove", "No such file.", { isError: true })],
      ["assistant", call("remove", { path: "b" })],
      ["tool", result("remove", "The user said no.", { isError: true, outcome: "denied" })],
      ["assistant", call("remove", { path: "c" })],
    ),
  );
  const { rows } = await overview.rows(id);
  expect(rows.map(({ outcome, isProblem, asked }) => [outcome, isProblem, asked])).toEqual([
    ["call-failed", true, "Clean up."],
    ["not-run", false, undefined],
    ["no-result", false, undefined],
  ]);
  expect(rows[0]?.findings).toEqual([{ severity: "error", title: "The call of remove ended in an error" }]);
  expect(rows.map(({ tokens, time }) => [tokens.estimated, time])).toEqual(rows.map(() => [true, undefined]));
  expect(rows[2]!.tokens.inputTokens).toBeGreaterThan(rows[1]!.tokens.inputTokens);
});

test("our own run shows its repeats, its cut-offs and its refused requests", async () => {
  const { host, chat, id } = await setUp([
    TIME_CALL,
    TIME_CALL,
    { text: "It is", finishReason: "length" },
    errorReply(401, "No."),
  ]);
  await chat("Time?");
  await chat("Go on.");
  const { rows } = await host.feature(overviewFeature).api.rows(id);
  expect(rows.map(({ outcome, isProblem }) => [outcome, isProblem])).toEqual([
    ["called", false],
    ["called", true],
    ["cut-off", true],
    ["request-failed", true],
  ]);
  expect(rows[0]?.time?.estimated).toBe(false);
});

test.each(API_NAMES)(
  "our own requests over %s keep their prefix until the protocol is switched",
  async (api) => {
    const systemPrompt = "Answer briefly and kindly. ".repeat(400);
    const usage = { input: 2500, output: 5 };
    const replies = [TIME_CALL, { text: "Noon." }, { text: "Yes." }, { text: "Quite." }, { text: "Very." }];
    const { host, chat, id, conversations, conversation } = await setUp(
      replies.map((reply) => ({ ...reply, usage })),
      { systemPrompt },
    );
    const { model } = conversation.header.settings;
    if (model?.kind === "endpoint") await conversations.changeSettings(id, { model: { ...model, api } });
    await chat("Time?");
    await chat("Sure?");
    await conversations.changeSettings(id, { protocol: "xml" });
    await chat("Really?");
    await chat("Truly?");
    const { rows } = await host.feature(overviewFeature).api.rows(id);
    expect(rows.map(({ findings }) => findings.map(({ title }) => title))).toEqual([
      [],
      [],
      [],
      ["Another protocol broke the cached prefix"],
      [],
    ]);
  },
);
