import { expect, test, vi } from "vitest";
import { partsOf } from "../../../src/agent/message.ts";
import toolsFeature from "../../../src/worker/tools/feature.ts";
import transferFeature from "../../../src/worker/transfer/feature.ts";
import { xmlCall } from "../../support/scripted-model.ts";
import { setUp } from "../inspector/set-up.ts";

// Node has no Web Workers, so the same jobs run on this thread.
vi.mock("../../../src/worker/tools/isolated-jobs.ts", async () => {
  const { runInSandbox } = await import("../../support/quickjs.ts");
  const { searchLines } = await import("../../../src/tools/workspace/search-lines.ts");
  return { runScript: (job: never) => runInSandbox(job), searchLines };
});

const PAGE = "  <p>a &amp; b</p>\n<path>x</path>\n<content>inner</content>\nend";
const EDIT = "<<<<<<< SEARCH\nend\n=======\n  List<T>\n>>>>>>> REPLACE";

const STEPS: [name: string, input: object, output: unknown][] = [
  ["write_to_file", { path: "a/page.html", content: `\n${PAGE}\n` }, "Saved a/page.html."],
  ["write_to_file", { path: "__proto__", content: '{"n": 1}' }, "Saved __proto__."],
  ["write_to_file", { path: "007", content: "007" }, "Saved 007."],
  ["replace_in_file", { path: "a/page.html", diff: `\n${EDIT}\n` }, "Saved a/page.html."],
  ["read_file", { path: "a/page.html", start_line: 2, end_line: 2 }, "<path>x</path>\n"],
  ["list_files", { recursive: false }, "007\n__proto__\na/"],
  ["search_files", { regex: "<T>$", file_pattern: "*.html" }, "a/page.html:4:   List<T>"],
  ["run_javascript", { code: '[1 < 2 && 3 > 2, "<b>"]' }, [true, "<b>"]],
];

test("under XML the in-browser tools get their arguments whole, and the workspace survives a snapshot", async () => {
  const names = STEPS.map(([name]) => name);
  const tools = Object.fromEntries(names.map((name) => [name, { enabled: true }]));
  const replies = [...STEPS.map(([name, input]) => xmlCall(name, input)), "Done."];
  const { host, id, conversation, chat } = await setUp(replies, { protocol: "xml", tools });
  const workspace = host.feature(toolsFeature).api;
  for (const name of names) await workspace.setAsks(id, name, false);
  await workspace.writeFile(id, "gone.txt", "Deleted before the first message");
  await workspace.deleteFile(id, "gone.txt");
  await chat("Go");
  const results = conversation.branch().flatMap((message) => partsOf(message, "tool-result"));
  expect(results.map(({ output }) => output)).toEqual(STEPS.map(([, , output]) => output));

  await workspace.writeFile(id, "constructor", "Added after the last message");
  const transfer = host.feature(transferFeature).api;
  const saved = await transfer.exportFile({ format: "snapshot", id }, "keep");
  if ("keys" in saved) throw new Error("It asked about keys.");
  const copy = await host.conversations.get((await transfer.importFile(saved.value)).ids[0]!);
  expect([...copy.workspace.files()]).toEqual([
    ["a/page.html", PAGE.replace("end", "  List<T>")],
    ["__proto__", '{"n": 1}'],
    ["007", "007"],
    ["constructor", "Added after the last message"],
  ]);
});
