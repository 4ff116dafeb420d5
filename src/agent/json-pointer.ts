import { unlessThrown } from "./unless-thrown.ts";

/** The keys that a JSON Pointer names, as it is written in a `$ref`: "#/$defs/a%20b" gives "$defs" and "a b". */
export function pointerSteps(pointer: string): string[] {
  return pointer
    .split("/")
    .slice(1)
    .map((step) => unlessThrown(() => decodeURIComponent(step)) ?? step)
    .map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
}
