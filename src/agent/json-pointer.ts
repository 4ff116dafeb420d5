import { unlessThrown } from "./unless-thrown.ts";

/** The keys that a JSON Pointer names, as it is written in a `$ref`: "#/$defs/a%20b" gives "$defs" and "a b". */
export function pointerSteps(pointer: string): string[] {
  return pointer
    .split("/")
    .slice(1)
    .map((step) => unlessThrown(() => decodeURIComponent(step)) ?? step)
    .map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
}

/** What the pointer leads to, or `undefined` if there is nothing. */
export function pointedAt(root: unknown, pointer: string): unknown {
  return pointerSteps(pointer).reduce<unknown>(
    (node, key) => (typeof node === "object" && node !== null ? Reflect.get(node, key) : undefined),
    root,
  );
}
