import { expect, test } from "vitest";
import { TrafficLog } from "../../../src/worker/mcp/traffic-log.ts";

type Step = ["sent" | "received", object, requestId?: number];

const call = (id: number, name = "act"): Step => ["sent", { id, method: "tools/call", params: { name } }];
const answer = (id: number | null, result = {}): Step => ["received", { id, result }];
const progress: Step = ["received", { method: "notifications/progress" }];

function rowsOf(steps: Step[], filter = {}) {
  const log = new TrafficLog();
  for (const [direction, message, requestId] of steps)
    log.add({ server: "s", direction, message }, requestId);
  const { rows } = log.list({ query: "", onlyFaults: false, ...filter });
  return rows.reverse().map(({ subject = "-", outcome }) => `${subject} ${outcome}`);
}

test.each<[string, Step[], string[]]>([
  [
    "answers out of order",
    [call(1, "a"), call(2, "b"), answer(2), answer(1, { isError: true })],
    ["a error", "b result"],
  ],
  [
    "an id that a new session uses again",
    [call(1, "a"), call(1, "b"), answer(1)],
    ["a unanswered", "b result"],
  ],
  [
    "the server's own request",
    [call(1), ["received", { id: 1, method: "ping" }], ["sent", { id: 1, result: {} }]],
    ["act unanswered", "- result"],
  ],
  ["an answer with the wrong id", [call(1), ["received", { id: 9, result: {} }, 1]], ["act error"]],
  ["a second answer", [call(1), answer(1), answer(1)], ["act result", "- stray"]],
  [
    "a cancelled call",
    [call(1), ["sent", { method: "notifications/cancelled", params: { requestId: 1 } }]],
    ["act cancelled", "- notification"],
  ],
])("pairs %s", (_, steps, expected) => {
  expect(rowsOf(steps)).toEqual(expected);
});

test("a call outlasts a flood of its own progress", () => {
  const rows = rowsOf([call(1), ...Array<Step>(400).fill(progress), answer(1)]);
  expect([rows.length, rows[0]]).toEqual([300, "act result"]);
});

test("a filter looks into both halves", () => {
  const steps = [call(1, "find"), answer(1, { text: "Emma" }), call(2, "find")];
  expect(rowsOf(steps, { query: "emma FIND" })).toEqual(["find result"]);
  expect(rowsOf(steps, { onlyFaults: true })).toEqual(["find unanswered"]);
});
