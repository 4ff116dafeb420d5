import { expect, test } from "vitest";
import { createTimeLeft } from "../../../src/models/local/time-left.ts";

test("the time left is unknown at first, and then follows the recent speed", () => {
  const timeLeft = createTimeLeft();
  expect(timeLeft(10_000, 0)).toBeUndefined();
  expect(timeLeft(9000, 1000)).toBe(9);
  const slowed = Array.from({ length: 20 }, (_, second) =>
    timeLeft(8900 - second * 100, 2000 + second * 1000),
  );
  expect(slowed.at(-1)).toBe(70);
});

test("a transfer that stands still has no estimate", () => {
  const timeLeft = createTimeLeft();
  timeLeft(10, 0);
  expect(timeLeft(10, 5000)).toBeUndefined();
});
