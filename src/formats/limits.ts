import { FailureError } from "../agent/failure.ts";
import { MAX_DEPTH, parseJson } from "../agent/json.ts";
import { closingQuote } from "../agent/json-scanner.ts";
import { say } from "../agent/say.ts";
import { withPlainSpaces } from "../agent/spaces.ts";

export const MAX_BYTES = 200_000_000;

/** A snapshot holds values of the greatest depth some levels down in its own structure. */
export const MAX_SNAPSHOT_DEPTH = MAX_DEPTH + 20;

export function checkSize(bytes: number, limit = MAX_BYTES): void {
  if (bytes <= limit) return;
  throw new FailureError({
    code: "too-large",
    message: say`This is too large to import: the limit is ${Math.floor(limit / 1e6)} MB.`,
    remedy: say`Split it, or keep only the part that you need.`,
  });
}

export function checkLevel(level: number, limit = MAX_DEPTH): void {
  if (level <= limit) return;
  throw new FailureError({
    code: "too-deep",
    message: say`This is nested too deep to import: the limit is ${limit} levels.`,
    remedy: say`Remove the deeply nested value and import it again.`,
  });
}

/**
 * Like `parseJson`, but refuses deep nesting before anything is built. It stops at the first
 * character that JSON cannot hold, so that other text costs next to nothing.
 */
export function parseWithinLimits(text: string, maxDepth = MAX_DEPTH): unknown {
  const landmark = /[^\s\d,:.+\-Eaeflnrstu]/g;
  let level = 0;
  while (landmark.test(text)) {
    const at = landmark.lastIndex - 1;
    const character = text[at];
    if (character === "{" || character === "[") checkLevel(++level, maxDepth);
    else if (character === "}" || character === "]") level--;
    else if (character !== '"' || (landmark.lastIndex = closingQuote(text, at) + 1) === 0) return undefined;
  }
  if (level !== 0) return undefined;
  // Text copied from a web page has no-break spaces, which JSON does not take for white space.
  const value = parseJson(text);
  return value === undefined && text.includes("\u00a0") ? parseJson(withPlainSpaces(text)) : value;
}
