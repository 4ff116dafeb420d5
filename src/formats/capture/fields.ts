import { isJsonObject, type JsonObject } from "../../agent/json.ts";

// Other programs' files promise nothing, so a field of the wrong type reads as a missing one.

export function objectOf(value: unknown): JsonObject {
  return isJsonObject(value) ? value : {};
}

export function stringOf(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

export function numberOf(value: unknown): number | undefined {
  return typeof value === "number" && Number.isFinite(value) ? value : undefined;
}

/** Epoch milliseconds, from a number of them or a date in text. */
export function instantOf(value: unknown): number | undefined {
  return typeof value === "number" || typeof value === "string"
    ? numberOf(new Date(value).getTime())
    : undefined;
}
