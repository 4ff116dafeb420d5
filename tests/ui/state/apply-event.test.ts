import { expect, test } from "vitest";
import { withoutEarlier } from "../../../src/ui/state/apply-event.ts";

const viewOf = (roles: string[]) => ({ earlier: 7, messages: roles.map((role) => ({ role })) });
const repeated = (count: number, ...roles: string[]) => Array.from({ length: count }, () => roles).flat();

test.each([
  ["a short branch stays whole", repeated(29, "user", "assistant"), 58],
  ["a long one keeps its end", repeated(500, "assistant", "tool"), 50],
  ["no result is parted from its call", repeated(20, "assistant", "tool", "tool", "tool"), 52],
  ["one turn stays whole, however many calls it has", ["assistant", ...repeated(99, "tool")], 100],
])("%s", (_, roles, kept) => {
  expect(withoutEarlier(viewOf(roles))).toEqual({
    ...viewOf(roles.slice(-kept)),
    earlier: 7 + roles.length - kept,
  });
});
