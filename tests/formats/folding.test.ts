import { describe, expect, test } from "vitest";
import { partsOf, textOf } from "../../src/agent/message.ts";
import { importText, sourceOf } from "../../src/formats/import-text.ts";
import { recording } from "../../src/formats/importers/recording.ts";
import { openBranch } from "../../src/formats/open-branch.ts";
import { joinPieces } from "../../src/wire/pieces.ts";
import { LiveRecording } from "../../src/worker/watch/live-recording.ts";
import { linesOf, recordingOf, START_LINE } from "../support/recording.ts";

const tools = [{ type: "function", function: { name: "task", parameters: { type: "object" } } }];
const [system, user, assistant] = ["system", "user", "assistant"].map((role) => (content) => ({
  role,
  content,
}));
const calls = (id, input = {}) => ({
  role: "assistant",
  tool_calls: [{ id, function: { name: "task", arguments: JSON.stringify(input) } }],
});
const calling = (id, input = {}) => ({ toolCalls: [{ name: "task", id, input }] });
const result = (tool_call_id, content) => ({ role: "tool", tool_call_id, content });
const PROMPT = system("You are a coding agent. Work in small steps.");
const turn = (messages, reply, rest = {}) => ({
  body: { model: "m", tools, messages: [PROMPT, ...messages] },
  reply,
  ...rest,
});
const bare = (messages, reply) => ({ body: { model: "m", messages }, reply });

const shown = (message) =>
  textOf(message) ||
  partsOf(message, "tool-result")[0]?.output ||
  partsOf(message, "tool-call")[0]?.toolName ||
  "";
const fold = (...exchanges) =>
  importText(recordingOf(...exchanges)).map((data) => ({
    texts: openBranch(data).map(shown),
    stored: data.messages.length,
    exchanges: data.wire.exchanges.length,
    setups: data.setups,
    ...data.conversation.origin,
  }));

describe("requests fold into one conversation", () => {
  test("though the system prompt and the first message carry the time", () => {
    const at = (time, ...rest) => [
      system(`It is ${time}.`),
      user(`[${time}] Which alerts does Ohio have today?`),
      ...rest,
    ];
    expect(
      fold(bare(at("9:00"), "None."), bare(at("9:01", assistant("None."), user("Iowa?")), "One.")),
    ).toMatchObject([
      {
        texts: ["[9:00] Which alerts does Ohio have today?", "None.", "Iowa?", "One."],
        stored: 4,
        omissions: [expect.stringContaining("changed or dropped earlier messages: 1")],
      },
    ]);
  });

  test("though a reminder moves along with the last message", () => {
    const reminder = user("Remember the list of things to do.");
    const history = [user("Go"), assistant("A"), user("On"), assistant("B"), user("End")];
    const [only, ...others] = fold(
      ...["A", "B", "C"].map((reply, at) => turn([...history.slice(0, at * 2 + 1), reminder], reply)),
    );
    expect(others).toEqual([]);
    expect(only.texts.filter((text) => text !== reminder.content)).toEqual([
      "Go",
      "A",
      "On",
      "B",
      "End",
      "C",
    ]);
  });

  test("though old results are pruned, and then the start is dropped", () => {
    expect(
      fold(
        turn([user("Go")], calling("a")),
        turn([user("Go"), calls("a"), result("a", "A long result")], calling("b", { n: 2 })),
        turn(
          [
            user("Go"),
            calls("a"),
            result("a", "[pruned]"),
            calls("b", { n: 2 }),
            result("b", "The second result"),
          ],
          calling("c", { n: 3 }),
        ),
        turn(
          [
            calls("b", { n: 2 }),
            result("b", "The second result"),
            calls("c", { n: 3 }),
            result("c", "Third"),
          ],
          "Done",
        ),
      ),
    ).toMatchObject([
      {
        texts: ["Go", "task", "A long result", "task", "The second result", "task", "Third", "Done"],
        stored: 8,
      },
    ]);
  });

  test("and a retry is another attempt of its turn", () => {
    expect(fold(turn([user("Go")], 429), turn([user("Go")], "Done"))).toMatchObject([
      { texts: ["Go", "Done"], stored: 2, exchanges: 2 },
    ]);
  });
});

describe("kept apart are", () => {
  test("two conversations that take turns, though their replies are the same", () => {
    const next = (question) => turn([user(question), assistant("OK"), user(`More ${question}`)], "OK");
    expect(
      fold(turn([user("Paris")], "OK"), turn([user("Tokyo")], "OK"), next("Paris"), next("Tokyo")).map(
        ({ texts }) => texts,
      ),
    ).toEqual([
      ["Paris", "OK", "More Paris", "OK"],
      ["Tokyo", "OK", "More Tokyo", "OK"],
    ]);
  });

  test("titles, before and after their conversation, and token counts", () => {
    const asked = [user("Fix the build"), assistant("Fixed")];
    expect(
      fold(
        bare([system("Write a title for this conversation."), asked[0]], "Build"),
        turn([asked[0]], "Fixed"),
        bare([system("Reply with a short title."), ...asked, user("Go")], "Build fix"),
        turn(asked, "", { path: "/v1/messages/count_tokens" }),
        turn([...asked, user("Suggest what I type next")], "Thanks", {
          headers: { "x-claude-code-request-class": "auxiliary" },
        }),
      ),
    ).toMatchObject([
      { texts: ["Fix the build", "Fixed"], stored: 2, omissions: [expect.stringContaining("count_tokens")] },
      { role: "side-request", texts: ["Suggest what I type next", "Thanks"], exchanges: 3 },
    ]);
  });

  test("a request for a summary that keeps the prompt and the tools", () => {
    const summary = turn(
      [user("Go"), assistant("Done"), user("CRITICAL: Respond with TEXT ONLY. Sum it up.")],
      "It went well.",
    );
    expect(fold(turn([user("Go")], "Done"), summary)).toMatchObject([
      { texts: ["Go", "Done"] },
      { role: "side-request" },
    ]);
  });

  test("but not a user who asks for a title", () => {
    const asked = [user("Hello"), assistant("Hi"), user("Give this chat a title")];
    expect(fold(bare(asked.slice(0, 1), "Hi"), bare(asked, "Greeting"))).toMatchObject([{ stored: 4 }]);
  });

  test("a sub-agent, by its task or by its header", () => {
    const input = { prompt: "Find where the tests live" };
    const folded = fold(
      turn([user("Go")], calling("a", input)),
      turn([user(input.prompt)], "In tests/"),
      turn([user("Go"), calls("a", input), result("a", "Forked")], "Forked reply", {
        headers: { "x-claude-code-agent-id": "7" },
      }),
      turn([user("Go"), calls("a", input), result("a", "In tests/")], "Done"),
    );
    expect(folded.map(({ role, texts }) => [role, texts.at(-1)])).toEqual([
      [undefined, "Done"],
      ["sub-agent", "In tests/"],
      ["sub-agent", "Forked reply"],
    ]);
    expect(folded[0].stored).toBe(4);
  });
});

describe("a request that omits its history", () => {
  const responses = (fields, reply) => ({
    path: "/v1/responses",
    body: { model: "m", stream: true, ...fields },
    reply,
  });
  const output = { type: "function_call_output", call_id: "a", output: "Flood" };

  test("is joined by its reply's id, also where it branches", () => {
    expect(
      fold(
        responses({ input: "Go" }, calling("a")),
        responses({ input: [output], previous_response_id: "resp_1" }, "A flood."),
        responses({ input: "Where?", previous_response_id: "resp_2" }, "Ohio."),
        responses({ input: "When?", previous_response_id: "resp_2" }, "Today."),
      ),
    ).toMatchObject([
      { texts: ["Go", "task", "Flood", "A flood.", "When?", "Today."], stored: 8, omissions: [] },
    ]);
  });

  test("is joined by its conversation's id", () => {
    const asked = ["A", "B", "C"].map((input) =>
      responses({ input, conversation: { id: "conv" } }, input.toLowerCase()),
    );
    expect(fold(...asked)).toMatchObject([{ texts: ["A", "a", "B", "b", "C", "c"] }]);
  });

  test("keeps the prompt of a Messages thread", () => {
    const messages = (fields, reply) => ({ path: "/v1/messages", body: { model: "m", ...fields }, reply });
    const thread = { type: "continue", previous_message_id: "msg_1" };
    expect(
      fold(
        messages({ system: "Be brief.", messages: [user("A")] }, "a"),
        messages({ thread, messages: [user("B")] }, "b"),
      ),
    ).toMatchObject([{ texts: ["A", "a", "B", "b"], setups: [{ settings: { systemPrompt: "Be brief." } }] }]);
  });

  test("keeps a reply that it only refers to", () => {
    const input = [user("Go"), { type: "item_reference", id: "fc_1_0" }, output];
    expect(
      fold(responses({ input: [user("Go")] }, calling("a")), responses({ input }, "Done")),
    ).toMatchObject([{ texts: ["Go", "task", "Flood", "Done"], omissions: [] }]);
  });

  test("has its gap named when the recording lacks that reply", () => {
    expect(fold(responses({ input: "And?", previous_response_id: "earlier" }, "No."))).toMatchObject([
      { omissions: [expect.stringContaining("which the capture lacks: 1")] },
    ]);
  });
});

describe("a long run", () => {
  /** Like Claude Code, it marks its last message for the cache and keeps its prompt apart. */
  const request = (messages, reply) => {
    const marked = messages.with(
      -1,
      user([{ type: "text", text: messages.at(-1).content, cache_control: {} }]),
    );
    return { path: "/v1/messages", body: { system: `Turn ${messages.length}`, messages: marked }, reply };
  };
  const history = (turns, name = "") =>
    Array.from({ length: turns * 2 - 1 }, (_, at) =>
      at % 2 ? assistant("OK") : user(`${name}Step ${at / 2}`),
    );
  const run = (turns, name) => Array.from({ length: turns }, (_, at) => request(history(at + 1, name), "OK"));

  test("is read a few messages a request, however long its history", () => {
    const text = recordingOf(...run(60));
    const lengths = Array.from(
      recording.read(sourceOf(text), () => {}),
      ({ request }) => request.messages.length,
    );
    expect(Math.max(...lengths)).toBe(11);
    const [data] = importText(text);
    expect(openBranch(data).map(shown)).toEqual([...history(60).map(({ content }) => content), "OK"]);
    const pieces = new Map(data.wire.pieces.map((piece) => [piece.id, piece]));
    expect(joinPieces(data.wire.exchanges[59].bodyId, (id) => pieces.get(id))).toBe(
      JSON.stringify(run(60)[59].body),
    );
  });

  test("still branches where it is asked again or edited, beside another run", () => {
    const [ours, theirs] = [run(12), run(12, "Other ")];
    const edited = history(13).with(22, user("Edited"));
    const folded = fold(
      ...ours.flatMap((turn, at) => [turn, theirs[at]]),
      request(history(12), "Again"),
      request(edited.slice(0, -2), "OK"),
      request(edited, "End"),
    );
    expect(folded).toMatchObject([
      { stored: 29, omissions: [], texts: [...edited.map(({ content }) => content), "End"] },
      { stored: 24 },
    ]);
  });
});

describe("a recording", () => {
  test("of a later version, or with no request, is refused with that cause", () => {
    expect(() => importText(START_LINE.replace("1", "2"))).toThrow("later release");
    expect(() => importText(START_LINE)).toThrow("holds no request yet");
  });

  test("that describes enormous requests in a few lines is refused without building them", () => {
    const pieces = [
      { id: "0", text: "x" },
      ...Array.from({ length: 40 }, (_, at) => ({ id: `${at + 1}`, parts: [`${at}`, `${at}`] })),
    ];
    const line = { ...JSON.parse(linesOf(turn([], ""), 1)[0]), bodyId: "40", pieces };
    expect(() => importText(`${START_LINE}\n${JSON.stringify(line)}`)).toThrow("add up to more than 4 GB");
  });
});

describe("as its lines arrive", () => {
  function live(lines) {
    const recording = new LiveRecording();
    for (const line of lines) recording.read(line);
    return { recording, texts: recording.takeChanged().map(({ builder }) => builder.messages.map(shown)) };
  }

  test("a title that is under way does not take in the turn that opens alike", () => {
    const title = linesOf(bare([system("Name it in five words."), user("Fix the build")], "Build"), 1);
    const main = linesOf(turn([user("Fix the build")], "Fixed"), 2);
    expect(live([title[0], ...main, ...title.slice(1)]).texts).toEqual([
      ["Fix the build", "Build"],
      ["Fix the build", "Fixed"],
    ]);
  });

  test("a request that overtakes the end of the reply before it follows that reply", () => {
    const first = linesOf(turn([user("Go")], calling("a")), 1);
    const second = linesOf(turn([user("Go"), calls("a"), result("a", "Flood")], "Done"), 2);
    expect(live([...first.slice(0, -1), second[0], first.at(-1), ...second.slice(1)]).texts).toEqual([
      ["Go", "task", "Flood", "Done"],
    ]);
  });

  test("a failure that has been shown stays, beside its retry", () => {
    expect(live(recordingOf(turn([user("Go")], 429), turn([user("Go")], "Done")).split("\n")).texts).toEqual([
      ["Go", "", "Done"],
    ]);
  });

  test("a reply in XML shows its call and not its markup", () => {
    const text =
      "Looking.\n<use_mcp_tool>\n<server_name>weather</server_name>\n<tool_name>get_alerts</tool_name>\n<arguments>\n{";
    const { recording } = live(
      linesOf(bare([user("<task>\nAlerts?\n</task>")], { text, cut: true }), 1).slice(0, -1),
    );
    const [{ reply }] = Object.values(recording.view().replies);
    expect(reply).toMatchObject([
      { type: "text", text: expect.stringMatching(/^Looking\.\s*$/) },
      { type: "tool-call" },
    ]);
  });
});

test("runs of one task that go on side by side keep their own results", () => {
  const runs = ["call_a", "call_b"];
  const folded = fold(
    ...runs.map((id) => turn([user("Go")], calling(id))),
    ...runs.map((id) => turn([user("Go"), calls(id), result(id, `of ${id}`)], "Done")),
  );
  expect(folded).toMatchObject(runs.map((id) => ({ texts: ["Go", "task", `of ${id}`, "Done"], stored: 4 })));
});
