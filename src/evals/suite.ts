import * as v from "valibot";
import { isJsonObject, type JsonObject } from "../agent/json.ts";
import type { Agree } from "../agent/schema-drift.ts";
import type { ToolDefinition } from "../agent/tool.ts";

export const SUITE_FORMAT = "wireloupe-suite";

const name = v.pipe(v.string(), v.nonEmpty());
const object = v.custom<JsonObject>(isJsonObject, "Object");
const toolAddress = { name, server: v.optional(name) };

const tool = v.strictObject({
  ...toolAddress,
  serverKey: v.optional(name),
  sentAs: v.optional(name),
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
  systemPrompt: v.optional(v.string()),
  /** Definitions, or keys of the suite's tools. Absent means all of the suite's. */
  tools: v.optional(v.array(v.lazy((entry) => (typeof entry === "string" ? name : tool)))),
  messages: v.pipe(v.array(message), v.nonEmpty()),
  /** Canned results. A call that has none ends the trial. */
  results: v.optional(v.array(answeredCall)),
  expect: v.strictObject({
    /** Those of all steps, in any order. Empty means no call at all. */
    calls: v.optional(v.array(expectedCall)),
    /** At least one call, of any tool. It stands in place of `calls`. */
    anyCall: v.optional(v.boolean()),
    /** Texts that the answer holds, in any case. */
    contains: v.optional(v.array(name)),
  }),
});

export const suiteSchema = v.strictObject({
  format: v.optional(v.literal(SUITE_FORMAT), SUITE_FORMAT),
  version: v.optional(v.literal(1), 1),
  name,
  description: v.optional(v.string()),
  /** `bfcl` compares strings loosely, and lets the expectation overrule the schema. */
  matching: v.optional(v.picklist(["exact", "bfcl"])),
  tools: v.optional(v.array(tool)),
  cases: v.array(caseSchema),
});

export type Suite = v.InferOutput<typeof suiteSchema>;
export type Case = v.InferOutput<typeof caseSchema>;
export type ExpectedCall = v.InferOutput<typeof expectedCall>;
export type AnsweredCall = v.InferOutput<typeof answeredCall>;
export type Matching = Suite["matching"];

export interface SuiteFile {
  name: string;
  text: string;
}
