import fc from "fast-check";
import { expect, test } from "vitest";
import { readApiError } from "../../../src/apis/api-error.ts";
import { resolveEndpoint } from "../../../src/models/endpoint/endpoint.ts";
import { explainRefusal } from "../../../src/models/endpoint/refusal.ts";
import { deltaEvent } from "../../support/scripted-endpoint.ts";
import { readPieces, STREAM_CASES } from "./fixtures.ts";

const SEEDED = { seed: 20_261_225, numRuns: Number(process.env.FUZZ_RUNS ?? 300) };
const places = fc.array(fc.nat(), { maxLength: 30 });

function cut(text: string, at: number[]): string[] {
  const ends = [...at.map((place) => place % (text.length + 1)).sort((a, b) => a - b), text.length];
  return ends.map((end, index) => text.slice(ends[index - 1] ?? 0, end));
}

/** Generated ids differ from one reading to the next. */
function withoutIds(read: ReturnType<typeof readPieces>) {
  return { ...read, calls: read.calls.map((call) => ({ ...call, id: "" })) };
}

const bodies = fc.constantFrom(...STREAM_CASES.map(({ body }) => body));

/** Chunks with the right keys and any values under them. */
const chunks = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 6 },
    fc.constantFrom(null, "", "x", "{", "}", '{"a":1}', "stop", "thinking", 0, 1, -1, true),
    fc.array(tie("value"), { maxLength: 3 }),
    fc.dictionary(
      fc.constantFrom(
        ..."choices delta message content reasoning reasoning_details tool_calls function name arguments index id type text usage prompt_tokens error metadata raw loc finish_reason __proto__".split(
          " ",
        ),
      ),
      tie("value"),
      { maxKeys: 5 },
    ),
  ),
})).value;

const damagedBodies = fc.oneof(
  bodies,
  fc
    .tuple(
      bodies,
      fc.nat(),
      fc.nat(40),
      fc.oneof(fc.string(), fc.constantFrom("\r", "\n", "\r\n", "data:", "\n\n")),
    )
    .map(
      ([body, at, length, inserted]) =>
        body.slice(0, at % body.length) + inserted + body.slice((at % body.length) + length),
    ),
  fc
    .array(
      fc.oneof(
        chunks,
        chunks.map((delta) => ({ choices: [{ delta }] })),
        chunks.map((call) => ({ choices: [{ delta: { tool_calls: [call] } }] })),
      ),
    )
    .map((all) => all.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join("")),
);

test("any body, however damaged, reads the same wherever it is cut", () => {
  fc.assert(
    fc.property(damagedBodies, places, (body, at) => {
      const whole = readPieces([body]);
      expect(withoutIds(readPieces(cut(body, at)))).toEqual(withoutIds(whole));
      expect(whole.fault !== undefined).toBe(whole.finishReason === "error");
    }),
    SEEDED,
  );
});

test("calls come back as they were sent, however they are numbered, repeated and cut", () => {
  const call = fc.record({
    name: fc.constantFrom("get_time", "get_time_zone", "look"),
    argumentsText: fc
      .dictionary(fc.string(), fc.jsonValue({ maxDepth: 2 }))
      .map((input) => JSON.stringify(input)),
    at: places,
  });
  const habits = fc.record({
    index: fc.constantFrom("from 0", "from 5", "always 0", "missing"),
    later: fc.constantFrom("bare", "blank", "id", "name", "both"),
    lineEnd: fc.constantFrom("\n", "\r\n", "\r"),
  });
  fc.assert(
    fc.property(fc.array(call, { maxLength: 4 }), habits, (calls, habit) => {
      const events = calls.flatMap(({ name, argumentsText, at }, place) => {
        const id = `call_${place}`;
        const index = { "from 0": place, "from 5": place + 5, "always 0": 0, missing: undefined }[
          habit.index
        ];
        const later = {
          bare: {},
          blank: { id: "", name: "" },
          id: { id },
          name: { name },
          both: { id, name },
        }[habit.later];
        return cut(argumentsText, at).map((text, count) => {
          const head: { id?: string; name?: string } = count === 0 ? { id, name } : later;
          return deltaEvent({
            tool_calls: [{ index, id: head.id, function: { name: head.name, arguments: text } }],
          });
        });
      });
      const body = [...events, deltaEvent({}, "tool_calls")].join("").replaceAll("\n", habit.lineEnd);
      expect(readPieces([body]).calls).toEqual(
        calls.map(({ name, argumentsText }, place) => ({ id: `call_${place}`, name, argumentsText })),
      );
    }),
    SEEDED,
  );
});

test("a stream that is cut before its ending never passes for a whole reply", () => {
  const call = { index: 0, id: "a", function: { name: "look", arguments: "{}" } };
  const body =
    deltaEvent({ content: "Looking." }) +
    deltaEvent({ tool_calls: [call] }) +
    deltaEvent({}, "tool_calls").trimEnd();
  const endings = Array.from(
    { length: body.length },
    (_, length) => readPieces([body.slice(0, length)]).finishReason,
  );
  expect(new Set(endings)).toEqual(new Set(["error"]));
});

test("any error body gets a cause and a remedy of a length that can be shown", () => {
  const endpoint = resolveEndpoint({ providerId: "openai" });
  const body = fc.oneof(
    fc.string({ maxLength: 3000, size: "max" }),
    chunks.map((value) => JSON.stringify(value)),
  );
  fc.assert(
    fc.property(body, fc.option(fc.integer({ min: 400, max: 599 }), { nil: undefined }), (text, status) => {
      const { message, remedy } = explainRefusal({ ...readApiError(text, status), endpoint, modelId: "m" });
      expect(message).toMatch(/^.{20,800}$/s);
      expect(remedy).not.toBe("");
    }),
    SEEDED,
  );
});
