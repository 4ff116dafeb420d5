import { expect, test } from "vitest";
import { withSampling } from "../../../src/models/local/engine.ts";

test("only what is set reaches an engine, and extra JSON can change all but streaming", () => {
  const extraBody = { grammar: null, seed: 2, stream: false };
  expect(
    withSampling({ messages: [], grammar: "root" }, { temperature: 0, seed: 1, extraBody }),
  ).toStrictEqual({
    messages: [],
    temperature: 0,
    seed: 2,
    stream: true,
  });
});
