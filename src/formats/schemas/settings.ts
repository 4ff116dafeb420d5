import * as v from "valibot";
import type { Agree } from "../../agent/schema-drift.ts";
import { REASONING_EFFORTS, type Setup } from "../../agent/settings.ts";
import { PROTOCOL_NAMES } from "../../protocols/catalogue.ts";
import { id, jsonObject, optionalFlag, optionalNumber, optionalText, recordOf, text } from "./values.ts";

export const callFormat = { protocol: v.picklist(PROTOCOL_NAMES), dialect: optionalText };
export const mode = v.picklist(["act", "plan"]);

const definition = {
  name: text,
  description: text,
  inputSchema: jsonObject,
  server: optionalText,
  serverKey: optionalText,
  sentAs: optionalText,
  renamed: optionalText,
  readOnly: optionalFlag,
  lifecycle: v.optional(v.object({ completesRun: optionalFlag })),
};

const userTool = v.object({
  ...definition,
  body: v.variant("kind", [
    v.object({ kind: v.literal("canned"), result: text }),
    v.object({ kind: v.literal("script"), source: text }),
  ]),
});

const local = { modelId: text, contextSize: optionalNumber, thinking: optionalFlag };

const modelChoice = v.variant("kind", [
  v.object({
    kind: v.literal("endpoint"),
    baseUrl: text,
    modelId: text,
    providerId: optionalText,
    api: optionalText,
  }),
  v.object({
    kind: v.literal("web-llm"),
    ...local,
    custom: v.optional(v.object({ modelUrl: text, libraryUrl: text })),
  }),
  v.object({ kind: v.literal("gguf"), ...local, url: optionalText }),
  v.object({ kind: v.literal("by-hand") }),
]);

const sampling = v.object({
  temperature: optionalNumber,
  topP: optionalNumber,
  maxTokens: optionalNumber,
  seed: optionalNumber,
  reasoningEffort: v.optional(v.picklist(REASONING_EFFORTS)),
  extraBody: v.optional(jsonObject),
});

const prices = v.object({
  input: optionalNumber,
  output: optionalNumber,
  cachedInput: optionalNumber,
  cacheWrite: optionalNumber,
});

const toolSetting = v.object({
  enabled: optionalFlag,
  name: optionalText,
  description: optionalText,
  parameters: v.optional(
    recordOf(v.object({ description: optionalText, enum: v.optional(v.array(v.union([text, v.number()]))) })),
  ),
});

export const settingsSchema = v.object({
  model: v.optional(modelChoice),
  convertsApi: optionalFlag,
  ...callFormat,
  mode,
  systemPrompt: text,
  xmlTemplate: optionalText,
  strict: v.boolean(),
  requireCompletion: v.boolean(),
  constrainCalls: v.boolean(),
  toolChoice: v.optional(
    v.union([v.picklist(["auto", "none", "required"]), v.object({ name: text, server: optionalText })]),
  ),
  sampling,
  contextLimit: optionalNumber,
  maxIterations: optionalNumber,
  resultLimit: optionalNumber,
  prices: v.optional(prices),
  outputSchema: v.optional(jsonObject),
  tools: recordOf(toolSetting),
  userTools: v.array(userTool),
});

export const setupSchema = v.object({
  id,
  settings: settingsSchema,
  tools: v.array(v.object(definition)),
  withheld: v.optional(
    v.array(
      v.object({
        name: text,
        server: optionalText,
        serverKey: optionalText,
        reason: v.picklist(["switched-off", "plan-mode"]),
      }),
    ),
  ),
  serverInstructions: v.optional(recordOf(text)),
});
true satisfies Agree<Setup, typeof setupSchema>;

const presetSchema = v.object({
  settings: v.pick(settingsSchema, [
    "model",
    "protocol",
    "dialect",
    "systemPrompt",
    "xmlTemplate",
    "tools",
    "userTools",
  ]),
});

export type PresetSettings = v.InferOutput<typeof presetSchema>["settings"];

export function isPreset(value: unknown): boolean {
  return v.is(presetSchema, value);
}
