import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { defaultSettings } from "../../../src/agent/settings.ts";
import { draftedQuestions } from "../../../src/evals/drafted-questions.ts";
import { draftingSteps } from "../../../src/evals/drafting-steps.ts";
import draftingFeature from "../../../src/worker/evals/drafting.ts";
import evalsFeature from "../../../src/worker/evals/feature.ts";
import mcpFeature from "../../../src/worker/mcp/feature.ts";
import runsFeature from "../../../src/worker/runs/feature.ts";
import { cleanUp } from "../../support/cleanup.ts";
import { startModern } from "../../support/modern-server.ts";
import { createGate, startEndpoint } from "../../support/scripted-endpoint.ts";
import { newBrowser } from "../transfer/browser.ts";

vi.mock("../../../src/worker/mcp/sign-in-callback.ts", () => ({
  CALLBACK_URL: "http://127.0.0.1/sign-in.html",
  listenForSignIns() {},
}));

afterEach(cleanUp);

const tool = (name: string, description: string) => ({ name, description, inputSchema: {} });
const STEPS = draftingSteps([
  tool("read_file", "Read the contents of a file."),
  tool("write_file", "Write the contents of a file."),
  tool("get_time", "Tell what the clock says."),
]);

test("only a tool with a look-alike gets a rival case", () => {
  expect(STEPS.map((step) => [step.tool, step.forbidden].filter(Boolean).join(" not "))).toEqual([
    "read_file",
    "read_file not write_file",
    "write_file",
    "write_file not read_file",
    "get_time",
    "",
  ]);
});

test.each([
  [
    'Sure! Here you go:\n1. "Show me notes.txt"\n2) **What is in a.md?**\nEnjoy!',
    ["Show me notes.txt", "What is in a.md?"],
  ],
  ["Here are some:\n\nUser: 打开 a.txt\n“Show b.txt”", ["打开 a.txt", "Show b.txt"]],
  ["- Use read_file on a.txt\n- Please read the file.\n- open X!\n- Open y\n- open Y.", ["Open y"]],
  ["1. Cancel booking 4471, please.\n2. ...", []],
])("the questions in %j are found", (reply, questions) => {
  expect(draftedQuestions(reply, STEPS[0]!, ["Open x"])).toEqual(questions);
});

async function setUp() {
  const [server, endpoint, browser] = await Promise.all([startModern(), startEndpoint(), newBrowser()]);
  const mcp = browser.feature(mcpFeature);
  await browser.profile.accept(endpoint.url);
  await mcp.api.add({ name: "library", url: server.url });
  const serverId = (await mcp.api.check())[0]!.id;
  onTestFinished(() => mcp.api.remove(serverId).then(() => endpoint.close()));
  const { api: evals } = browser.feature(evalsFeature);
  const model = { kind: "endpoint", baseUrl: endpoint.url, modelId: "scripted" } as const;
  return {
    server,
    endpoint,
    browser,
    mcp,
    evals,
    model,
    serverId,
    id: await evals.createServerSuite(serverId),
  };
}

test("twenty rows become cases in one step, in a short file that opens again", async () => {
  const { evals, browser, id } = await setUp();
  const rows = Array.from({ length: 10 }, (_, at) => ({
    question: `Is "${at}" in?`,
    tool: at ? "count" : null,
  }));
  await evals.addRows(id, rows);
  await evals.addRows(id, rows);
  const file = await browser.save({ format: "suite", id });
  expect(file.split("\n").length).toBeLessThan(150);
  const reopened = await evals.suite(await evals.saveSuite(file));
  expect(reopened).toEqual(await evals.suite(id));
  expect(reopened.cases).toHaveLength(20);
});

test("a drafting request offers no tool, can be opened, and can be stopped", async () => {
  const { browser, endpoint, model, id } = await setUp();
  const { api: drafting } = browser.feature(draftingFeature);
  const step = (await drafting.steps(id))[0]!;
  const gate = createGate();
  endpoint.enqueue("1. Where is Emma?", { body: [gate] });
  const drafted = await drafting.ask(id, step, model, []);
  expect(drafted?.rows).toEqual([{ question: "Where is Emma?", tool: "books.find", labelledBy: "scripted" }]);
  expect(endpoint.requests[0]?.body.tools).toBeUndefined();
  const opened = await browser.conversations.get(
    await drafting.openRequest(id, drafted?.requestId ?? "", "A"),
  );
  expect((await opened.data()).wire.exchanges).toHaveLength(1);

  const asking = drafting.ask(id, step, model, []);
  await gate.reached;
  drafting.stop(id);
  expect(await asking).toBeUndefined();
});

test("a saved turn has its real result, and sheds its definitions in a suite that follows the server", async () => {
  const { browser, endpoint, evals, mcp, model, serverId, id } = await setUp();
  const conversation = browser.conversations.create({ ...defaultSettings(), model });
  for (const { grantKey } of (await mcp.listTools(conversation.toolScope())).tools)
    await browser.profile.approvals.put(grantKey, "allow");
  endpoint.enqueue({ toolCalls: [{ name: "books_find", input: { title: "Emma" } }] }, "Shelf 7.");
  await browser.feature(runsFeature).api.send(conversation.id, [{ type: "text", text: "Where is Emma?" }]);
  await conversation.whenIdle();
  const drafted = await evals.draftCase(conversation.id, conversation.branch()[1]!.id);

  await evals.saveCase(id, JSON.stringify(await evals.fitCase(id, drafted)));
  const [saved] = (await evals.suite(id)).cases;
  expect(saved?.results).toEqual([{ name: "books.find", output: "Emma is on shelf 7." }]);
  expect(saved?.tools).toBeUndefined();

  const copying = await evals.createSuite("library");
  await evals.saveCase(copying, JSON.stringify(drafted));
  await evals.followServer(copying, serverId);
  expect(await evals.suite(copying)).toEqual(await evals.suite(id));
  await expect(evals.followServer("starter", serverId)).rejects.toThrow("which is no tool of library");
});

test("a suite's file holds no key, neither from its server's address nor in a case's id", async () => {
  const { browser, endpoint, evals, mcp, model, server, serverId } = await setUp();
  const key = "Ab1Cd2Ef3Gh4Ij5Kl6";
  const id = await evals.createSuite("library");
  await mcp.api.change(serverId, { name: "library", url: `${server.url}?key=${key}` });
  await evals.followServer(id, serverId);
  const conversation = browser.conversations.create({ ...defaultSettings(), model });
  endpoint.enqueue("Yes.");
  await browser.feature(runsFeature).api.send(conversation.id, [{ type: "text", text: `Is ${key} valid?` }]);
  await conversation.whenIdle();
  const drafted = await evals.draftCase(conversation.id, conversation.branch()[1]!.id);
  await evals.saveCase(id, JSON.stringify(await evals.fitCase(id, drafted)));
  expect(drafted.id).toMatch(/^is-valid-/);
  expect(await browser.save({ format: "suite", id })).not.toMatch(new RegExp(key, "i"));
});
