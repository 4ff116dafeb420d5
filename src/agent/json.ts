export type JsonObject = Record<string, unknown>;

/** A JSON Schema of any draft. It is data from tool authors, so nothing about its keys is assumed. */
export type JsonSchema = JsonObject;

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The parsed value, or `undefined` (which no JSON text denotes) when the text is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
