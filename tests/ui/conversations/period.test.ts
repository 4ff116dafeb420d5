import { expect, test } from "vitest";
import { periodOf } from "../../../src/ui/conversations/period.ts";

test("days begin at the local midnight, and a pin outranks them", () => {
  const now = new Date(2026, 2, 3, 0, 30);
  const ago = (hours: number, pinned?: boolean) =>
    periodOf({ updatedAt: now.getTime() - hours * 3_600_000, pinned }, now);
  expect([ago(0.4), ago(1), ago(24 * 8), ago(24 * 8, true)]).toEqual(["today", "week", "earlier", "pinned"]);
});
