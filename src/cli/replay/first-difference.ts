import { isJsonObject, type JsonObject, sortedJson } from "../../agent/json.ts";
import { sharedStart } from "../../agent/shared-start.ts";

const BEFORE = 30;
const SHOWN = 100;

/** How many of two requests' fields, messages and tools differ. */
export function distance(recorded: JsonObject, sent: JsonObject): number {
  return Object.keys({ ...recorded, ...sent }).reduce((sum, name) => {
    const [ours, theirs] = [[recorded[name]].flat(), [sent[name]].flat()];
    const longer = ours.length > theirs.length ? ours : theirs;
    return sum + longer.filter((_, at) => sortedJson(ours[at]) !== sortedJson(theirs[at])).length;
  }, 0);
}

/** Such as `messages[1].content: recorded "Ohio", but got "Iowa"`. Undefined for equal values. */
export function firstDifference(recorded: unknown, sent: unknown, path = ""): string | undefined {
  const inner = innerPairs(recorded, sent, path);
  for (const pair of inner ?? []) {
    const found = firstDifference(...pair);
    if (found) return found;
  }
  if (inner || recorded === sent) return undefined;
  const [ours, theirs] = [recorded, sent].map((value) =>
    value === undefined ? "nothing" : JSON.stringify(value),
  ) as [string, string];
  const shared = sharedStart(ours, theirs).length;
  return `${path}: recorded ${excerpt(ours, shared)}, but got ${excerpt(theirs, shared)}`;
}

function innerPairs(a: unknown, b: unknown, path: string): [unknown, unknown, string][] | undefined {
  if (Array.isArray(a) && Array.isArray(b))
    return (a.length > b.length ? a : b).map((_, at) => [a[at], b[at], `${path}[${at}]`]);
  if (!isJsonObject(a) || !isJsonObject(b)) return undefined;
  return Object.keys({ ...a, ...b }).map((key) => [a[key], b[key], path ? `${path}.${key}` : key]);
}

function excerpt(text: string, at: number): string {
  const start = text.length <= SHOWN ? 0 : Math.max(0, at - BEFORE);
  return (start > 0 ? "…" : "") + text.slice(start, start + SHOWN) + (start + SHOWN < text.length ? "…" : "");
}
