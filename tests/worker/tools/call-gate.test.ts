import { describe, expect, test, vi } from "vitest";
import { partsOf } from "../../../src/agent/message.ts";
import type { Settings, UserTool } from "../../../src/agent/settings.ts";
import compareFeature from "../../../src/worker/compare/feature.ts";
import type { Pending } from "../../../src/worker/pending.ts";
import toolsFeature from "../../../src/worker/tools/feature.ts";
import transferFeature from "../../../src/worker/transfer/feature.ts";
import type { ScriptedReply } from "../../support/scripted-endpoint.ts";
import { xmlCall } from "../../support/scripted-model.ts";
import { setUp, TIME_CALL } from "../inspector/set-up.ts";

vi.mock("../../../src/worker/tools/isolated-jobs.ts", async () => {
  const { runInSandbox } = await import("../../support/quickjs.ts");
  return { runScript: (job: never) => runInSandbox(job), searchLines: undefined };
});

const WRITE = { name: "write_to_file", input: { path: "a.md", content: "model's" } };
const WRITES_ON = { write_to_file: { enabled: true } };

const scripted = (source: string): UserTool => ({
  name: "mine",
  description: "",
  inputSchema: { type: "object" },
  body: { kind: "script", source },
});

async function setUpCalls(replies: ScriptedReply[], change: Partial<Settings> = { tools: WRITES_ON }) {
  const worker = await setUp(replies, change);
  /** The approval that waits, once it is another than `earlier`. */
  const card = (earlier?: Pending) =>
    vi.waitFor(
      () => {
        const [waiting] = worker.topics.pending ?? [];
        if (waiting?.kind !== "approval" || waiting.id === earlier?.id) throw new Error("None waits.");
        return waiting;
      },
      { timeout: 20_000, interval: 5 },
    );
  const results = () => worker.conversation.tree.all().flatMap((message) => partsOf(message, "tool-result"));
  return { ...worker, card, results, tools: worker.host.feature(toolsFeature).api };
}

describe("a call that waits", () => {
  test("is not run once its tool is switched off", async () => {
    const { start, card, answer, idle, results, conversations, id } = await setUpCalls([
      { toolCalls: [WRITE, ...TIME_CALL.toolCalls] },
      "Done.",
    ]);
    await start("Go");
    const waiting = await card();
    await conversations.changeSettings(id, { tools: { ...WRITES_ON, get_current_time: { enabled: false } } });
    answer(waiting.id, { approved: true });
    await idle();
    expect(results()).toMatchObject([
      { output: "Saved a.md." },
      { outcome: "skipped", output: "get_current_time was not run, because the user switched it off." },
    ]);
  });

  test("is not run in a comparison either", async () => {
    const { host, chat, card, idle, results, conversations, id } = await setUpCalls([
      "Hello.",
      { toolCalls: [WRITE] },
      "Done.",
    ]);
    await chat("Hi");
    await host.feature(compareFeature).api.start(id, { text: "Go" }, [{ protocol: "native" }]);
    await card();
    await conversations.changeSettings(id, { tools: {} });
    await idle();
    expect(results()).toMatchObject([{ outcome: "skipped" }]);
  });

  test("loses its card when Plan mode begins", async () => {
    const { start, card, idle, results, conversations, id } = await setUpCalls([
      { toolCalls: [WRITE] },
      "Done.",
    ]);
    await start("Go");
    await card();
    await conversations.changeSettings(id, { mode: "plan" });
    await idle();
    expect(results()).toMatchObject([{ outcome: "skipped", output: expect.stringContaining("Plan mode") }]);
  });

  test("is shown again when its file changes, and Allow on the old card does nothing", async () => {
    const { start, card, answer, idle, tools, id } = await setUpCalls([{ toolCalls: [WRITE] }, "Done."]);
    await start("Go");
    const first = await card();
    await tools.writeFile(id, "a.md", "user's");
    answer(first.id, { approved: true });
    const second = await card(first);
    expect(second.request).toMatchObject({
      isAskedAgain: true,
      change: { before: "user's", after: "model's" },
    });
    answer(second.id, { approved: false });
    await idle();
    expect(await tools.readFile(id, "a.md")).toBe("user's");
  });

  test("runs the script that its card shows", async () => {
    const { start, card, answer, idle, results, conversations, id } = await setUpCalls(
      [{ toolCalls: [{ name: "mine", input: {} }] }, "Done."],
      { userTools: [scripted("return 1")] },
    );
    await start("Go");
    const first = await card();
    await conversations.changeSettings(id, { userTools: [scripted("return 2")] });
    const second = await card(first);
    expect([first.request.script, second.request.script]).toEqual(["return 1", "return 2"]);
    answer(second.id, { approved: true });
    await idle();
    expect(results()).toMatchObject([{ output: 2 }]);
  });

  test("shows what edited arguments would do, and the model is told of them", async () => {
    const { start, card, answer, idle, tools, sent } = await setUpCalls([{ toolCalls: [WRITE] }, "Done."]);
    await start("Go");
    const { id, request } = await card();
    const input = { path: "b.md", content: "user's" };
    expect(await tools.review(request.reviewId, input)).toEqual({ path: "b.md", after: "user's" });
    expect(await tools.problemsOf(request.inputSchema, { path: 1, content: "" })).toContain('"path"');
    answer(id, { approved: true, input });
    await idle();
    expect(sent().messages.at(-1)?.content).toBe(
      `[The user changed the arguments. The call ran with: ${JSON.stringify(input)}]\nSaved b.md.`,
    );
  });
});

test("an editor does not save over what was written since it opened", async () => {
  const { tools, id } = await setUpCalls([]);
  await tools.writeFile(id, "a.md", "newer");
  expect(await tools.saveEdit(id, "a.md", "older", "typed")).toEqual({ now: "newer" });
  expect(await tools.readFile(id, "a.md")).toBe("newer");
  expect(await tools.saveEdit(id, "a.md", "newer", "typed")).toBeUndefined();
  expect(await tools.readFile(id, "a.md")).toBe("typed");
});

describe("a user's tool", () => {
  const canned = (name: string) =>
    ({
      name,
      description: "Own",
      schemaText: '{"type": "object"}',
      body: { kind: "canned", result: "" },
    }) as const;
  const SETTING = { enabled: false, description: "Reworded" };

  test("keeps its switch, wording and approval through a rename, and a deletion with Undo", async () => {
    const { tools, id, conversations, conversation } = await setUpCalls([], {});
    await tools.saveDraft(id, canned("old"));
    await conversations.changeSettings(id, { tools: { old: SETTING } });
    await tools.setAsks(id, "old", true);
    await tools.saveDraft(id, canned("new"), "old");
    await tools.restoreTool(id, (await tools.deleteTool(id, "new"))!);
    expect(conversation.header.settings.tools).toEqual({ new: SETTING });
    expect((await tools.list(id, "browser")).at(-1)).toMatchObject({ key: "new", asks: "yes" });
  });

  test("gives the built-in tool that it covered its own setting back", async () => {
    const { tools, id, conversation } = await setUpCalls([], { tools: { get_weather: SETTING } });
    await tools.saveDraft(id, canned("get_weather"));
    expect(conversation.header.settings.tools.get_weather).toEqual({ enabled: true });
    await tools.deleteTool(id, "get_weather");
    expect(conversation.header.settings.tools).toEqual({ get_weather: SETTING });
  });
});

test("an import leaves off the tools that the user keeps off", async () => {
  const { host, chat, conversations, id } = await setUpCalls(["Hello."], {});
  await chat("Hi");
  const transfer = host.feature(transferFeature).api;
  const saved = await transfer.exportFile({ format: "snapshot", id }, "keep");
  if ("keys" in saved) throw new Error("It asked about keys.");
  await conversations.changeSettings(id, { tools: { get_weather: { enabled: false } } });
  const copy = await host.conversations.get((await transfer.importFile(saved.value)).ids[0]!);
  expect(copy.header.settings.tools).toEqual({ get_weather: { enabled: false } });
});

test("asking twice for the same run starts one, and is no error", async () => {
  const { chat, runs, id, idle, replyAt, endpoint } = await setUpCalls(["One.", "Two.", "Three."]);
  await chat("Hi");
  const { id: replyId } = replyAt(0);
  await Promise.all([runs.regenerate(id, replyId), runs.regenerate(id, replyId)]);
  await idle();
  await Promise.all([runs.resume(id), runs.resume(id)]);
  await idle();
  expect(endpoint.requests).toHaveLength(3);
});

test("under XML a plan does not end a run that owes JSON", async () => {
  const { chat, results, sent } = await setUpCalls(
    [xmlCall("plan_mode_respond", { response: "First this." }), xmlCall("submit_result", { n: 1 })],
    { protocol: "xml", mode: "plan", outputSchema: { properties: { n: { type: "number" } } } },
  );
  await chat("Go");
  expect(sent().messages[0]?.content).toContain("When you are done, call submit_result.");
  expect(results()).toMatchObject([{ toolName: "submit_result", output: { n: 1 } }]);
});
