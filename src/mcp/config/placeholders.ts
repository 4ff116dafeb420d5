import { isJsonObject, mapStrings } from "../../agent/json.ts";

export interface Placeholder {
  /** What stands between the braces, without any default: `env:TOKEN`, `input:key`, `TOKEN`. */
  id: string;
  description?: string;
  fallback?: string;
  /** Indices of the servers that need it. */
  usedBy: number[];
}

const PLACEHOLDER = /\$\{([\w.:-]{1,200}?)(?::-([^{}]{0,500}))?\}/g;

/** `inputs` is VS Code's list of descriptions. */
export function findPlaceholders(servers: unknown[], inputs: unknown[]): Placeholder[] {
  const described = new Map(inputs.filter(isJsonObject).map((input) => [`input:${String(input.id)}`, input]));
  const found = new Map<string, Placeholder>();
  for (const [index, server] of servers.entries()) {
    for (const [, id = "", inline] of stringsIn(server).join("\n").matchAll(PLACEHOLDER)) {
      const { description, default: fallback = inline } = described.get(id) ?? {};
      const placeholder = found.get(id) ?? {
        id,
        ...(typeof description === "string" && { description }),
        ...(typeof fallback === "string" && { fallback }),
        usedBy: [] as number[],
      };
      if (placeholder.usedBy.at(-1) !== index) placeholder.usedBy.push(index);
      found.set(id, placeholder);
    }
  }
  return [...found.values()];
}

/** A placeholder without a value stays as it is written. */
export function fillPlaceholders<Value>(value: Value, values: Record<string, unknown>): Value {
  const fill = (whole: string, id: string) => (typeof values[id] === "string" ? values[id] : whole);
  const fillIn = (text: string) => text.replace(PLACEHOLDER, fill);
  return mapStrings(value, fillIn, (key) => key);
}

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}
