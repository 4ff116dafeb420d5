export type JsonObject = Record<string, unknown>;

/** A JSON Schema of any draft. It is data from tool authors, so nothing about its keys is assumed. */
export type JsonSchema = JsonObject;

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Deeper values overflow the stack of whatever validates, clones or stores them. */
export const MAX_DEPTH = 200;

export function isTooDeep(value: unknown, depth = 0): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth >= MAX_DEPTH || Object.values(value).some((inner) => isTooDeep(inner, depth + 1));
}

/** JSON with every object's keys in order, so that two values are equal exactly when their texts are. */
export function sortedJson(value: unknown): string {
  return JSON.stringify(value, (_, inner: unknown) =>
    isJsonObject(inner)
      ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1)))
      : inner,
  );
}

/** Like `structuredClone`, but it shares the strings, of which one image makes megabytes. */
export function deepCopy<Value>(value: Value): Value;
export function deepCopy(root: unknown): unknown {
  // A recursive schema whose references have been resolved contains itself.
  const copies = new Map<object, unknown>();
  function copyOf(value: unknown): unknown {
    if (typeof value !== "object" || value === null) return value;
    if (copies.has(value)) return copies.get(value);
    if (Array.isArray(value)) {
      const items: unknown[] = [];
      copies.set(value, items);
      for (const item of value) items.push(copyOf(item));
      return items;
    }
    if (value.constructor !== Object) return structuredClone(value);
    const copy: JsonObject = { ...value };
    copies.set(value, copy);
    for (const key in copy) if (typeof copy[key] === "object") copy[key] = copyOf(copy[key]);
    return copy;
  }
  return copyOf(root);
}

type Change = (text: string) => string;

/** A copy in which every string has been changed. Keys are too, unless `changeKey` says otherwise. */
export function mapStrings<Value>(value: Value, change: Change, changeKey?: Change): Value;
export function mapStrings(value: unknown, change: Change, changeKey = change): unknown {
  const map = (item: unknown) => mapStrings(item, change, changeKey);
  if (typeof value === "string") return change(value);
  if (Array.isArray(value)) return value.map(map);
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [changeKey(key), map(item)]));
}

/** The parsed value, or `undefined` (which no JSON text denotes) when the text is not JSON. */
export function parseJson(text: string): unknown {
  // It runs for every event of a stream, where the closure that `unlessThrown` takes shows in the benchmark.
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Keeps an object equal to its own JSON. */
export function withoutUndefined<Shape extends object>(value: Shape): Shape {
  return Object.fromEntries(Object.entries(value).filter(([, item]) => item !== undefined)) as Shape;
}

export function jsonTypeOf(value: unknown): string {
  return value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
}
