import * as v from "valibot";
import type {
  ModelChoice,
  Prices,
  Sampling,
  Settings,
  Setup,
  ToolSetting,
  UserTool,
} from "../../agent/settings.ts";
import type { ToolDefinition } from "../../agent/tool.ts";
import {
  type Entries,
  id,
  jsonObject,
  optionalFlag,
  optionalNumber,
  optionalText,
  recordOf,
  text,
} from "./entries.ts";

export const protocolName = v.picklist(["xml", "native"]);
export const mode = v.picklist(["act", "plan"]);

const definition = {
  name: text,
  description: text,
  inputSchema: jsonObject,
  server: optionalText,
  readOnly: optionalFlag,
  lifecycle: v.optional(v.object({ completesRun: optionalFlag })),
} satisfies Entries<ToolDefinition>;

const userTool = v.object({
  ...definition,
  body: v.variant("kind", [
    v.object({ kind: v.literal("canned"), result: text }),
    v.object({ kind: v.literal("script"), source: text }),
  ]),
} satisfies Entries<UserTool>);

type Choice<Kind> = Entries<Extract<ModelChoice, { kind: Kind }>>;
const local = { modelId: text, contextSize: optionalNumber, thinking: optionalFlag };

const modelChoice = v.variant("kind", [
  v.object({
    kind: v.literal("endpoint"),
    baseUrl: text,
    modelId: text,
    providerId: optionalText,
  } satisfies Choice<"endpoint">),
  v.object({
    kind: v.literal("web-llm"),
    ...local,
    custom: v.optional(v.object({ modelUrl: text, libraryUrl: text })),
  } satisfies Choice<"web-llm">),
  v.object({ kind: v.literal("gguf"), ...local, url: optionalText } satisfies Choice<"gguf">),
  v.object({ kind: v.literal("by-hand") }),
]);

const sampling = v.object({
  temperature: optionalNumber,
  topP: optionalNumber,
  maxTokens: optionalNumber,
  seed: optionalNumber,
  extraBody: v.optional(jsonObject),
} satisfies Entries<Sampling>);

const prices = v.object({
  input: v.number(),
  output: v.number(),
  cachedInput: optionalNumber,
} satisfies Entries<Prices>);

export const settingsSchema = v.object({
  model: v.optional(modelChoice),
  protocol: protocolName,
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
  tools: recordOf(
    v.object({ enabled: optionalFlag, description: optionalText } satisfies Entries<ToolSetting>),
  ),
  userTools: v.array(userTool),
} satisfies Entries<Settings>);

export const setupSchema = v.object({
  id,
  settings: settingsSchema,
  tools: v.array(v.object(definition)),
  withheld: v.optional(
    v.array(
      v.object({ name: text, server: optionalText, reason: v.picklist(["switched-off", "plan-mode"]) }),
    ),
  ),
  serverInstructions: v.optional(recordOf(text)),
} satisfies Entries<Setup>);

const presetSchema = v.object({
  settings: v.pick(settingsSchema, [
    "model",
    "protocol",
    "systemPrompt",
    "xmlTemplate",
    "tools",
    "userTools",
  ]),
});

export function isPreset(value: unknown): boolean {
  return v.is(presetSchema, value);
}
