import * as v from "valibot";
import { isJsonObject, type JsonObject } from "../../agent/json.ts";

export const id = v.pipe(v.string(), v.nonEmpty());
export const text = v.string();
export const optionalText = v.optional(v.string());
/** JSON reads `1e999` as infinity, and cannot write that again. */
export const figure = v.pipe(v.number(), v.finite());
export const optionalNumber = v.optional(figure);
export const optionalFlag = v.optional(v.boolean());
export const jsonObject = v.custom<JsonObject>(isJsonObject, "Expected an object");

/** Valibot's `record` passes over `__proto__`, `constructor` and `prototype`, which a file may be called too. */
export function recordOf<Value extends v.GenericSchema>(value: Value) {
  const fits = (input: unknown) =>
    isJsonObject(input) && Object.values(input).every((item) => v.is(value, item));
  return { ...v.custom<Record<string, v.InferOutput<Value>>>(fits), value };
}

/** Epoch milliseconds, within what `Date` can show. */
export const instant = v.pipe(v.number(), v.minValue(-8.64e15), v.maxValue(8.64e15));

/** Any JSON value. JSON drops a key whose value is `undefined`, so the key may be missing too. */
export const anything = v.optional(v.unknown()) as v.GenericSchema<unknown>;
