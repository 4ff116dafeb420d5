import { isJsonObject, type JsonObject } from "./json.ts";

// JSON from other programs promises nothing, so a field of the wrong type reads as a missing one.

export function objectOf(value: unknown): JsonObject {
  return isJsonObject(value) ? value : {};
}

export function stringOf(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

export function numberOf(value: unknown): number | undefined {
  const number = typeof value === "string" && value.trim() ? Number(value) : value;
  return typeof number === "number" && Number.isFinite(number) ? number : undefined;
}

/** A role or a type, as the formats spell it. */
export function keywordOf(value: unknown): string | undefined {
  return stringOf(value)?.trim().toLowerCase();
}

export function objectsIn(list: unknown): JsonObject[] {
  return Array.isArray(list) ? list.filter(isJsonObject) : [];
}

/** Some servers give an object where the format has a string of JSON. */
export function asText(value: unknown): string {
  if (value == null) return "";
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** Epoch milliseconds, from a number of them or a date in text. */
export function instantOf(value: unknown): number | undefined {
  return typeof value === "number" || typeof value === "string"
    ? numberOf(new Date(value).getTime())
    : undefined;
}

/** The first of the dotted paths that holds a number of zero or more, or such a number as text. */
export function numberAt(source: unknown, paths: readonly string[]): number | undefined {
  for (const path of paths) {
    const found = path.split(".").reduce((value, key) => objectOf(value)[key], source);
    const figure = typeof found === "string" && found !== "" ? Number(found) : found;
    if (typeof figure === "number" && Number.isFinite(figure) && figure >= 0) return figure;
  }
  return undefined;
}
