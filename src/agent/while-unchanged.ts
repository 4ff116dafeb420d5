import type { JsonObject } from "./json.ts";

/**
 * Keeps one result for each owner, for as long as the data that it was made from is the same. Hooks may change a
 * message in place, so `inputs` is checked each time. That pays where the work reads every character.
 */
export function whileUnchanged<Result>(): (owner: object, inputs: unknown, make: () => Result) => Result {
  const results = new WeakMap<object, { outline: unknown[]; result: Result }>();
  return (owner, inputs, make) => {
    const known = results.get(owner);
    if (known && follow(known.outline, 0, inputs) === known.outline.length) return known.result;
    const result = make();
    results.set(owner, { outline: addOutline([], inputs), result });
    return result;
  };
}

const END = Symbol("end");
const DIFFERS = -1;

/** A value's keys and leaves in one flat list, which is smaller than a copy and twice as quick to compare. */
function addOutline(outline: unknown[], value: unknown): unknown[] {
  if (typeof value !== "object" || value === null) {
    outline.push(value);
    return outline;
  }
  // Keys do not show all of a date or the like, so nothing is to match it.
  outline.push(value.constructor === Object || Array.isArray(value) ? value.constructor : NaN);
  if (Array.isArray(value)) for (const item of value) addOutline(outline, item);
  else for (const [key, item] of Object.entries(value)) addOutline(addOutline(outline, key), item);
  outline.push(END);
  return outline;
}

/** Where the value ends in the outline, if it stands there from `start` on. */
function follow(outline: readonly unknown[], start: number, value: unknown): number {
  if (typeof value !== "object" || value === null) return outline[start] === value ? start + 1 : DIFFERS;
  if (outline[start] !== value.constructor) return DIFFERS;
  let at = start + 1;
  if (Array.isArray(value)) {
    for (const item of value) if ((at = follow(outline, at, item)) === DIFFERS) return DIFFERS;
  } else {
    for (const key in value)
      if (outline[at] !== key || (at = follow(outline, at + 1, (value as JsonObject)[key])) === DIFFERS)
        return DIFFERS;
  }
  return outline[at] === END ? at + 1 : DIFFERS;
}
