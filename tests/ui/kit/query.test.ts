// @vitest-environment jsdom
import { createRoot, createSignal, flush } from "solid-js";
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { createQuery } from "../../../src/ui/kit/query.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** A query that has been given the question "a". */
function setUp(options?: Parameters<typeof createQuery>[2]) {
  const asked = new Map<string, { resolve(answer: string): void; reject(thrown: Error): void }>();
  const [question, setQuestion] = createSignal("a");
  const ask = (text: string) =>
    new Promise<string>((resolve, reject) => asked.set(text, { resolve, reject }));
  const query = createRoot((dispose) => {
    onTestFinished(dispose);
    return createQuery(question, ask, options);
  });
  flush();
  return { query, asked, change: (text: string) => (setQuestion(text), flush()) };
}

const pass = (ms = 0) => vi.advanceTimersByTimeAsync(ms);

test("questions take turns, and of those that wait only the latest is asked", async () => {
  const { query, asked, change } = setUp();
  change("b");
  change("c");
  await pass();
  expect([...asked.keys()]).toEqual(["a"]);
  asked.get("a")!.resolve("A");
  await pass();
  expect([query(), [...asked.keys()]]).toEqual(["A", ["a", "c"]]);
});

test("a question that hangs is overtaken, and its late answer is dropped", async () => {
  const { query, asked, change } = setUp();
  change("b");
  await pass(1000);
  asked.get("b")!.resolve("B");
  await pass();
  asked.get("a")!.resolve("A");
  await pass();
  expect(query()).toBe("B");
});

test("a quiet query holds the failure of its latest question only", async () => {
  const { query, asked, change } = setUp({ quiet: true });
  change("b");
  asked.get("a")!.reject(new Error("Old."));
  await pass();
  expect(query.answered()).toBe(false);
  asked.get("b")!.reject(new Error("New."));
  await pass();
  expect(query.failure()?.message).toContain("New.");
});

test("with a pause, nothing is asked while the question keeps changing", async () => {
  const { asked, change } = setUp({ pauseMs: 300 });
  await pass(200);
  change("b");
  await pass(300);
  expect([...asked.keys()]).toEqual(["b"]);
});
