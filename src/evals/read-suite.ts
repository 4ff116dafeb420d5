import { isJsonObject } from "../agent/json.ts";
import { say } from "../agent/say.ts";
import { findTool, type ToolDefinition, toolKey } from "../agent/tool.ts";
import { bfclPartOf, readBfcl } from "./bfcl.ts";
import { firstField } from "./json-records.ts";
import { badSuite, checkSuiteSize, JsonSource, type Path } from "./json-source.ts";
import { patternProblem } from "./match.ts";
import {
  type Case,
  caseSchema,
  type ExpectedCall,
  isNamed,
  judgesAnswer,
  type Suite,
  type SuiteFile,
  suiteSchema,
} from "./suite.ts";

/**
 * Reads a suite, or BFCL's questions with their answers. Throws a `FailureError` that names the line.
 * With `isServed`, a server will give the tools, so the suite need not hold them.
 */
export function readSuite(file: SuiteFile, answers?: SuiteFile, { isServed = false } = {}): Suite {
  checkSuiteSize(file.text.length);
  if (bfclPartOf(file.text)) return readBfcl(file, answers);
  if (answers) {
    throw badSuite(
      say`${file.name} is not a BFCL question file, so it takes no answer file.`,
      say`Give a suite alone: it holds its own expectations.`,
    );
  }
  const source = new JsonSource(file.text);
  if (!isJsonObject(source.value) || !("cases" in source.value))
    throw source.errorAt(["cases"], say`A suite is an object with a name and a list of cases.`);
  const suite = source.read(suiteSchema);
  if (suite.server && suite.tools)
    throw source.errorAt(["tools"], say`A suite that follows a server holds no tools of its own.`);
  const ids = new Set<string>();
  for (const [index, testCase] of suite.cases.entries()) {
    const problem = problemOf(testCase, suite, ids, isServed);
    if (problem) throw source.errorAt(["cases", index, ...problem[0]], problem[1]);
    ids.add(testCase.id);
  }
  return suite;
}

/** Reads files that were chosen together. Each of BFCL's answer files goes with the questions that start as it does. */
export function readSuites(files: readonly SuiteFile[]): Suite[] {
  const answers = files.filter(({ text }) => bfclPartOf(text) === "answers");
  const firstId = ({ text }: SuiteFile) => firstField(text, ["id"])?.value;
  const pairs = files
    .filter((file) => !answers.includes(file))
    .map((file) => [file, answers.find((other) => firstId(other) === firstId(file))] as const);
  const stray = answers.find((file) => !pairs.some(([, paired]) => paired === file));
  return stray ? [readSuite(stray)] : pairs.map((pair) => readSuite(...pair));
}

/** Reads one case that is to join a suite. */
export function readCase(text: string, suite: Suite): Case {
  const source = new JsonSource(text);
  const testCase = source.read(caseSchema);
  const problem = problemOf(testCase, suite, new Set(suite.cases.map(({ id }) => id)));
  if (problem) throw source.errorAt(...problem);
  return testCase;
}

/** An index of each suite's tools: searching the list for every case would be quadratic. */
const toolsByKey = new WeakMap<ToolDefinition[], Map<string, ToolDefinition>>();

export function toolsOf({ tools }: Case, { tools: shared = [] }: Suite): ToolDefinition[] {
  const byKey = toolsByKey.get(shared) ?? new Map(shared.map((tool) => [toolKey(tool), tool]));
  toolsByKey.set(shared, byKey);
  return tools?.flatMap((entry) => (typeof entry === "string" ? (byKey.get(entry) ?? []) : entry)) ?? shared;
}

/** Every tool that the suite or one of its cases has, once. */
export function allToolsOf({ tools = [], cases }: Suite): ToolDefinition[] {
  const own = cases.flatMap((testCase) => testCase.tools?.filter((entry) => typeof entry !== "string") ?? []);
  return [...new Map([...tools, ...own].map((tool) => [toolKey(tool), tool])).values()];
}

/** What the schema cannot see: a case that no model could pass, or that any would. */
function problemOf(
  testCase: Case,
  suite: Suite,
  takenIds: ReadonlySet<string>,
  isServed = false,
): [Path, string] | undefined {
  const { id, tools = [], messages, results = [], expect } = testCase;
  if (takenIds.has(id)) return [["id"], say`Another case has this id: choose a new one.`];
  if (expect.anyCall && expect.calls) return [["expect"], say`Give "calls" or "anyCall", not both.`];
  if (!expect.calls && !expect.anyCall && !judgesAnswer(testCase) && !expect.forbidden?.length)
    return [
      ["expect"],
      say`Give "calls", "forbidden", "contains" or "lacks". An empty "calls" means no call at all.`,
    ];
  if (expect.ordered && !expect.calls)
    return [["expect", "ordered"], say`Give the "calls" that must come in order.`];
  if (suite.server && testCase.tools)
    return [["tools"], say`A suite that follows a server holds no tools of its own.`];
  const caller = messages.findIndex(({ role, calls }) => role === "user" && calls?.length);
  if (caller >= 0) return [["messages", caller, "calls"], say`Only an assistant's message can hold calls.`];
  const last = messages.at(-1);
  if (last?.role === "assistant" && !last.calls?.length)
    return [
      ["messages", messages.length - 1],
      say`The last message must be the user's, or hold calls with their results.`,
    ];

  const offered = toolsOf(testCase, suite);
  // What a server lacks shows when the suite is run, and fails only the cases that need it.
  const knowsTools = !isServed && !suite.server;
  const keys = new Set(offered.map(toolKey));
  const unknown = tools.findIndex((entry) => typeof entry === "string" && !keys.has(entry));
  if (unknown >= 0) return [["tools", unknown], say`The suite has no such tool.`];
  if (keys.size < offered.length) return [["tools"], say`Two tools have the same name.`];

  for (const [index, name] of (expect.forbidden ?? []).entries()) {
    const isMeant = (tool: ExpectedCall) => isNamed(tool, name);
    if (expect.calls?.some(isMeant))
      return [["expect", "forbidden", index], say`${name} is both expected and forbidden.`];
    if (knowsTools && !offered.some(isMeant))
      return [["expect", "forbidden", index], say`The case offers no tool ${name}.`];
  }
  for (const [path, calls] of [
    [["expect", "calls"], expect.calls ?? []],
    [["results"], results],
  ] as const) {
    for (const [index, call] of calls.entries()) {
      const tool = findTool(offered, { toolName: call.name, server: call.server });
      if (!tool && knowsTools)
        return [[...path, index, "name"], say`The case offers no tool ${toolKey(call)}.`];
      const problem = patternProblem(call.arguments, tool?.inputSchema, [...path, index, "arguments"]);
      if (problem) return problem;
    }
  }
  if (judgesAnswer(testCase)) {
    const index =
      expect.calls?.findIndex((call) => !results.some((result) => toolKey(result) === toolKey(call))) ?? -1;
    if (index >= 0)
      return [
        ["expect", "calls", index],
        say`An answer is expected after this call, so give it an entry in "results".`,
      ];
  }
  return undefined;
}
