import type { JsonObject } from "../../agent/json.ts";
import { isJsonObject } from "../../worker/client.ts";
import { t } from "../i18n/index.ts";

/** What a field's text means. An empty field unsets its setting. */
export type Entry<Value> = { value: Value | undefined } | { error: string };

export interface Range {
  min?: number;
  max?: number;
  whole?: boolean;
}

const LONGEST_JSON = 200_000;
const DECIMAL = /^-?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const GROUPED = /^-?\d{1,3}([, _]\d{3})+$/;

/** Takes full-width digits, a decimal comma in a fraction, and grouped thousands in a whole number. */
export function readNumber(text: string, { min = -Infinity, max = Infinity, whole }: Range): Entry<number> {
  const typed = text.normalize("NFKC").trim();
  if (typed === "") return { value: undefined };
  const plain = whole && GROUPED.test(typed) ? typed.replace(/[, _]/g, "") : typed.replace(/[,。]/, ".");
  const value = plain.length <= 40 && DECIMAL.test(plain) ? Number(plain) : Number.NaN;
  if (whole && !Number.isSafeInteger(value)) return { error: t`Enter a whole number.` };
  if (!Number.isFinite(value)) return { error: t`Enter a number.` };
  if (value >= min && value <= max) return { value };
  return { error: max === Infinity ? t`Enter ${min} or more.` : t`Enter a number from ${min} to ${max}.` };
}

export function readJsonObject(text: string): Entry<JsonObject> {
  if (text.trim() === "") return { value: undefined };
  if (text.length > LONGEST_JSON) return { error: t`This is longer than 200,000 characters.` };
  try {
    const value: unknown = JSON.parse(text);
    return isJsonObject(value) ? { value } : { error: t`Enter one JSON object, in braces.` };
  } catch (thrown) {
    return { error: t`This is not JSON: ${(thrown as SyntaxError).message}` };
  }
}
