import { expect, test } from "vitest";
import { createMessage, type Message } from "../../src/agent/message.ts";
import { timelineOf } from "../../src/analysis/timeline.ts";
import type { Exchange, RpcRecord } from "../../src/wire/exchange.ts";

const reply: Message = {
  ...createMessage("assistant", [
    { type: "reasoning", text: "Look it up." },
    { type: "tool-call", toolCallId: "c", toolName: "alerts", server: "noaa", input: {} },
  ]),
  turn: {
    protocol: "native",
    model: { id: "m", source: "" },
    finishReason: "tool-calls",
    usage: { inputTokens: 9, outputTokens: 50 },
    timing: { startedAt: 1000, firstTokenAt: 2300, endedAt: 2800 },
  },
};
const result = createMessage("tool", [
  {
    type: "tool-result",
    toolCallId: "c",
    toolName: "alerts",
    output: "None",
    isError: false,
    timing: { askedAt: 2800, startedAt: 4000, endedAt: 4500 },
  },
]);
const exchange = (startedAt: number, endedAt: number, status: number): Exchange => ({
  id: `${startedAt}`,
  messageId: reply.id,
  startedAt,
  endedAt,
  status,
  url: "",
  requestHeaders: {},
  bodyId: "",
  response: "busy",
  arrivals: [],
});
const rpc = (at: number, direction: RpcRecord["direction"], message: object): RpcRecord => ({
  id: `${at}`,
  messageId: reply.id,
  toolCallId: "c",
  server: "noaa",
  at,
  direction,
  message,
});

test("a run is a waterfall of its requests, waits, approvals, calls and JSON-RPC messages", () => {
  const branch = [
    createMessage("user", "Hi"),
    createMessage("assistant", "Hello"),
    createMessage("user", "Alerts?"),
    reply,
    result,
  ];
  const { turns, duration } = timelineOf(branch, 3, {
    exchanges: [exchange(1000, 1100, 429), exchange(2100, 2800, 200)],
    // The server's own request has the same id as ours.
    rpc: [
      rpc(4010, "sent", { id: 1, method: "tools/call" }),
      rpc(4100, "received", { id: 1, method: "elicitation/create" }),
      rpc(4300, "sent", { id: 1, result: {} }),
      rpc(4490, "received", { id: 1, result: {} }),
    ],
  });
  expect(duration).toBe(3500);
  expect(turns.map(({ number }) => number)).toEqual([2]);
  expect(
    turns[0]?.spans.map(({ kind, label, start, end, steps }) => [
      kind,
      label,
      start,
      end,
      steps.map((step) => step.kind).join(),
    ]),
  ).toEqual([
    ["request", "m", 0, 100, "error"],
    ["retry", "429", 100, 1100, ""],
    ["request", "m", 1100, 1800, "thought,action"],
    ["approval", "noaa/alerts", 1800, 3000, ""],
    ["tool", "noaa/alerts", 3000, 3500, "observation"],
    ["rpc", "tools/call", 3010, 3490, "sent,received"],
    ["rpc", "elicitation/create", 3100, 3300, "received,sent"],
  ]);
  expect(turns[0]?.spans[2]).toMatchObject({ firstToken: 200, tokensPerSecond: 100 });
});

test("a long capture without a clock gives the order of the turns near the chosen one", () => {
  const branch = [
    createMessage("user", "Go"),
    ...Array.from({ length: 100 }, () => createMessage("assistant", "On")),
  ];
  const { turns, duration, omittedTurns } = timelineOf(branch, 50, { exchanges: [], rpc: [] });
  expect([duration, turns[0]?.number, turns.at(-1)?.number, omittedTurns]).toEqual([undefined, 30, 70, 59]);
});
