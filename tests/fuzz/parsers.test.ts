import fc from "fast-check";
import { describe, test } from "vitest";
import { mistyped, pumped, spliced } from "./damage.ts";
import { PARSERS } from "./parsers.ts";

const DAMAGE = {
  "stretches cut, repeated or overwritten": { of: spliced, quickRuns: 100 },
  "values of the wrong type": { of: mistyped, quickRuns: 100 },
  "one stretch over and over": { of: (samples) => pumped(samples).map((pump) => pump(30_000)), quickRuns: 8 },
};

const trials = Object.entries(PARSERS).map(([parser, { samples, check }]) => ({
  parser,
  check,
  kinds: Object.entries(DAMAGE)
    .filter(([, { of }]) => of !== mistyped || samples.some((text) => text.includes("{")))
    .map(([kind, { of, quickRuns }]) => ({ kind, inputs: of(samples), quickRuns })),
}));

// FUZZ_SECONDS=120 npx vitest run fuzz tries new seeds for that long in all.
const msEach = (Number(process.env.FUZZ_SECONDS ?? 0) * 1000) / trials.flatMap(({ kinds }) => kinds).length;

describe.each(trials)("$parser", ({ parser, check, kinds }) => {
  test.each(kinds)("$kind", { timeout: 60_000 + msEach }, ({ kind, inputs, quickRuns }) => {
    let count = 0;
    const property = fc.property(fc.noBias(inputs), (text: string) => {
      count++;
      check(text);
    });
    fc.assert(
      property,
      msEach ? { numRuns: Infinity, interruptAfterTimeLimit: msEach } : { seed: 11, numRuns: quickRuns },
    );
    if (msEach) console.log(`${parser}, ${kind}: ${count} inputs`);
  });
});
