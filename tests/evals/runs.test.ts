import { describe, expect, test } from "vitest";
import { changesSince, reportOf } from "../../src/evals/report.ts";
import { runSuite, positionsOf, type TrialPosition, type Trial } from "../../src/evals/run-suite.ts";
import { signTest, wilsonInterval } from "../../src/evals/statistics.ts";
import { writeReport } from "../../src/evals/write-report.ts";

const SCORES = {
  P: { outcome: "passed" },
  R: { outcome: "repaired" },
  F: { outcome: "failed", kind: "no-call", detail: "Silent", reply: '=1+1, "so"' },
  E: { outcome: "error", failure: { code: "server-down", message: "Down.", remedy: "Start it." } },
} as const;
const trial = (position: TrialPosition, mark = "P"): Trial => ({
  ...position,
  ...SCORES[mark as keyof typeof SCORES],
  inputTokens: 10,
  outputTokens: 2,
  ms: 5,
});

/** A string for each variant, with a letter for each case. */
function report(rows: string[], repeats = 1) {
  const cases = rows[0]!.split("").map((_, index) => `c${index}`);
  const trials = positionsOf({ cases: cases.length, variants: rows.length, repeats }).map((position) =>
    trial(position, rows[position.variant]![position.case]),
  );
  return reportOf(
    { suite: "Suite", cases },
    rows.map((_, index) => ({ label: "ABC"[index]!, model: "m", protocol: "xml" as const })),
    trials,
  );
}

describe("statistics", () => {
  test("Wilson's interval", () => {
    expect(wilsonInterval(0.8, 10)).toEqual([expect.closeTo(0.4902, 4), expect.closeTo(0.9433, 4)]);
    expect(wilsonInterval(0, 30)).toEqual([0, expect.closeTo(0.1135, 4)]);
  });

  test("the sign test, also on thousands of cases", () => {
    expect([signTest(0, 0), signTest(6, 0), signTest(2, 8)]).toEqual([
      1,
      expect.closeTo(2 / 64, 9),
      expect.closeTo(112 / 1024, 9),
    ]);
    expect(signTest(1050, 950)).toBeCloseTo(0.0268, 3);
  });

  test("errors count apart from failures, and repairs apart from first tries", () => {
    expect(report(["PPRFE"]).results[0]).toMatchObject({
      passed: 3,
      total: 4,
      atOnce: 2,
      afterRepair: 1,
      errors: 1,
      failures: { "no-call": 1 },
    });
  });

  test("five cases cannot tell, six can", () => {
    expect(report(["FFFFFP", "PPPPPP"]).verdicts[0]!.sentence).toContain("no clear difference");
    expect(report(["FFFFFFP", "PPPPPPP"]).verdicts[0]!.sentence).toBe(
      "B does better: it is ahead in 6 of 7 cases. A is ahead in 0 (p = 0.031).",
    );
  });

  test("repeats, errors and further comparisons do not make a verdict easier", () => {
    const repeated = report(["FFP", "PPP"], 50);
    expect(repeated.results[0]!.interval).toEqual(report(["FFP"]).results[0]!.interval);
    for (const { verdicts } of [
      repeated,
      report(["EEEEEEP", "PPPPPPP"]),
      report(["FFFFFF", "PPPPPP", "PPPPPP"]),
    ])
      expect(verdicts[0]!.clear).toBe(false);
  });

  test("an earlier run shows what regressed", () => {
    expect(changesSince(report(["PFPP"]), report(["FPPE"]))).toMatchObject([
      { worse: ["c0"], better: ["c1"] },
    ]);
  });

  test("CSV holds no formula", () => {
    expect(writeReport(report(["F"]), "csv").split("\r\n")[1]).toBe(
      `c0,A,m,xml,1,failed,no-call,Silent,"'=1+1, ""so""",10,2,5,,false,false,`,
    );
  });
});

describe("a run", () => {
  const positions = positionsOf({ cases: 10, variants: 2, repeats: 1 });
  const { signal } = new AbortController();

  test("keeps to its concurrency", async () => {
    let [inFlight, most] = [0, 0];
    const run = async (position: TrialPosition) => {
      most = Math.max(most, ++inFlight);
      await new Promise(setImmediate);
      inFlight--;
      return trial(position);
    };
    const { trials } = await runSuite({ positions, signal, concurrency: 3, run });
    expect([trials.length, most]).toEqual([20, 3]);
  });

  test("resumes with what a cancel left, and with its errors", async () => {
    const controller = new AbortController();
    const first = await runSuite({
      positions,
      signal: controller.signal,
      concurrency: 1,
      run: async (position) => trial(position, position.case === 1 ? "E" : "P"),
      onProgress: ({ done }) => done === 4 && controller.abort(),
    });
    const ran: TrialPosition[] = [];
    const second = await runSuite({
      positions,
      signal,
      concurrency: 2,
      earlier: first.trials,
      run: async (position) => trial(ran[ran.push(position) - 1]!),
    });
    expect([first.trials.length, second.trials.length]).toEqual([4, 20]);
    expect(ran).toEqual([...positions.slice(4), positions[1]]);
  });

  test("does not give up over the repeats of one case that the endpoint refuses", async () => {
    const { trials, gaveUp } = await runSuite({
      positions: positionsOf({ cases: 3, variants: 1, repeats: 6 }),
      signal,
      concurrency: 1,
      run: async (position) => trial(position, "EPP"[position.case]),
    });
    expect([trials.length, gaveUp]).toEqual([18, undefined]);
  });

  test("gets past earlier errors that come again", async () => {
    const own = positions.slice(0, 10);
    const run = async (position: TrialPosition) => trial(position, "EPEEPEEPPP"[position.case]);
    const earlier = await Promise.all(own.slice(0, 7).map(run));
    const { trials } = await runSuite({ positions: own, signal, concurrency: 1, earlier, run });
    expect(trials).toHaveLength(10);
  });

  test("gives up on a variant whose endpoint keeps failing, and goes on with the next", async () => {
    const { trials, gaveUp } = await runSuite({
      positions,
      signal,
      concurrency: 1,
      run: async (position) => trial(position, "EP"[position.variant]),
    });
    expect([trials.length, gaveUp?.code]).toEqual([15, "server-down"]);
  });
});
