import { FailureError } from "../agent/failure.ts";
import { isJsonObject } from "../agent/json.ts";
import type { AgentOptions } from "./agent-config.ts";

type Options = AgentOptions & { repeats?: number; concurrency?: number };
type Rule = [fits: (value: unknown) => boolean, wanted: string];

const COUNT: Rule = [(value) => typeof value === "number" && value >= 1, "a number of 1 or more"];
const TEXT: Rule = [(value) => typeof value === "string", "a string"];
const OBJECTS: Rule = [(value) => Array.isArray(value) && value.every(isJsonObject), "a list of objects"];

const RULES: Partial<Record<keyof Options, Rule>> = {
  systemPrompt: TEXT,
  xmlTemplate: TEXT,
  tools: OBJECTS,
  plugins: OBJECTS,
  hooks: [isJsonObject, "one object of functions"],
  maxIterations: COUNT,
  contextLimit: COUNT,
  resultLimit: COUNT,
  repeats: COUNT,
  concurrency: COUNT,
  mode: [(value) => value === "act" || value === "plan", `"act" or "plan"`],
};

/** Throws for a value of the wrong type, which would otherwise be ignored or fail far from its cause. */
export function checkConfig(model: unknown, options: Options): void {
  const refuse = (message: string, remedy: string) =>
    new FailureError({ code: "invalid-config", message, remedy });
  if (!isJsonObject(model) || typeof model.stream !== "function" || !isJsonObject(model.identity)) {
    throw refuse(
      "The config's model is not one from a gateway.",
      "To name a model, pass providerId and modelId.",
    );
  }
  for (const [name, [fits, wanted]] of Object.entries(RULES)) {
    const value = options[name as keyof Options];
    if (value !== undefined && !fits(value))
      throw refuse(`The config's ${name} cannot be used.`, `Pass ${wanted}.`);
  }
}
