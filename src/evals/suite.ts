import * as v from "valibot";
import { isJsonObject, type JsonObject } from "../agent/json.ts";
import type { Agree } from "../agent/schema-drift.ts";
import { type ToolDefinition, toolKey } from "../agent/tool.ts";

export const SUITE_FORMAT = "wireloupe-suite";

const name = v.pipe(v.string(), v.nonEmpty());
const object = v.custom<JsonObject>(isJsonObject, "Object");
const toolAddress = { name, server: v.optional(name) };

const tool = v.strictObject({
  ...toolAddress,
  serverKey: v.optional(name),
  sentAs: v.optional(name),
  renamed: v.optional(name),
  description: v.optional(v.string(), ""),
  inputSchema: object,
  readOnly: v.optional(v.boolean()),
  lifecycle: v.optional(v.strictObject({ completesRun: v.optional(v.boolean()) })),
});
true satisfies Agree<ToolDefinition, typeof tool>;

/** `arguments` is a pattern: see `findMismatch`. Without it, any arguments will do. */
const expectedCall = v.strictObject({ ...toolAddress, arguments: v.optional(object) });

const answeredCall = v.strictObject({
  ...expectedCall.entries,
  output: v.unknown(),
  isError: v.optional(v.boolean()),
});

const message = v.strictObject({
  role: v.picklist(["user", "assistant"]),
  content: v.optional(v.string(), ""),
  images: v.optional(v.array(v.strictObject({ mediaType: name, data: name }))),
  /** An assistant's earlier calls, with their results. */
  calls: v.optional(v.array(answeredCall)),
});

export const caseSchema = v.strictObject({
  id: name,
  tags: v.optional(v.array(v.string())),
  /** The id of the model that drafted it. */
  labelledBy: v.optional(name),
  systemPrompt: v.optional(v.string()),
  /** Definitions, or keys of the suite's tools. Absent means all of the suite's. */
  tools: v.optional(v.array(v.lazy((entry) => (typeof entry === "string" ? name : tool)))),
  messages: v.pipe(v.array(message), v.nonEmpty()),
  /** Canned results. A call that has none ends the trial. */
  results: v.optional(v.array(answeredCall)),
  expect: v.strictObject({
    /** Those of all steps. Empty means no call at all. */
    calls: v.optional(v.array(expectedCall)),
    /** The calls must come in the order of `calls`. */
    ordered: v.optional(v.boolean()),
    /** At least one call, of any tool. It stands in place of `calls`. */
    anyCall: v.optional(v.boolean()),
    /** Texts that the answer holds, in any case. */
    contains: v.optional(v.array(name)),
    /** Texts that it must not hold, in any case. */
    lacks: v.optional(v.array(name)),
    /** Names or keys of tools that must not be called. */
    forbidden: v.optional(v.array(name)),
  }),
});

const followedServer = v.strictObject({
  name,
  /** Without credentials. It only helps the page to find the server: nothing is ever sent to an address from a file. */
  url: v.optional(name),
  /** A fingerprint of each tool, by its name, to tell what has drifted since. */
  seen: v.optional(v.record(v.string(), v.string())),
});

export const suiteSchema = v.strictObject({
  format: v.optional(v.literal(SUITE_FORMAT), SUITE_FORMAT),
  version: v.optional(v.picklist([1, 2]), 1),
  name,
  description: v.optional(v.string()),
  /** `bfcl` compares strings loosely, and lets the expectation overrule the schema. */
  matching: v.optional(v.picklist(["exact", "bfcl"])),
  tools: v.optional(v.array(tool)),
  /** In place of `tools`: each run takes the server's definitions as they are then. */
  server: v.optional(followedServer),
  cases: v.array(caseSchema),
});

export type Suite = v.InferOutput<typeof suiteSchema>;
export type Case = v.InferOutput<typeof caseSchema>;
export type ExpectedCall = v.InferOutput<typeof expectedCall>;
export type AnsweredCall = v.InferOutput<typeof answeredCall>;
export type Matching = Suite["matching"];

/** Whether a tool is meant by a name or a key. */
export function isNamed(tool: { name: string; server?: string }, written: string): boolean {
  return written === tool.name || written === toolKey(tool);
}

export function questionOf({ messages }: Case): string {
  return messages.findLast(({ role }) => role === "user")?.content ?? "";
}

/** Whether a case judges the answer's text, and so has to be played to its end. */
export function judgesAnswer({ expect: { contains = [], lacks = [] } }: Case): boolean {
  return contains.length + lacks.length > 0;
}

/** A suite stays at version 1, which every release reads, until it uses something that came with version 2. */
export function withVersion(suite: Suite): Suite {
  const isNewer = ({ labelledBy, expect: { ordered, lacks, forbidden, calls }, results }: Case) =>
    (labelledBy ?? ordered ?? lacks ?? forbidden) !== undefined ||
    JSON.stringify([calls, results]).includes('"$pattern":');
  return suite.server || suite.cases.some(isNewer) ? { ...suite, version: 2 } : suite;
}

export interface SuiteFile {
  name: string;
  text: string;
}
