import { isJsonObject } from "../../agent/json.ts";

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
  const known = new Map(Object.entries(values));
  const fill = (whole: string, id: string) => {
    const filling = known.get(id);
    return typeof filling === "string" ? filling : whole;
  };
  return mapStringValues(value, (text) => text.replace(PLACEHOLDER, fill)) as Value;
}

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

/** Leaves keys alone, as placeholders are looked for in values only. */
function mapStringValues(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === "string") return change(value);
  if (Array.isArray(value)) return value.map((item) => mapStringValues(item, change));
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapStringValues(item, change)]));
}
