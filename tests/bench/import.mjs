import { launch, ms, ratio, sampleEach } from "./measure.mjs";

export default async function* importing() {
  const sample = (megabytes) => async () => (await launch("import-client.mjs", megabytes)).message;
  const { small, large } = await sampleEach({ small: sample(5), large: sample(50) });
  const row = { show: ratio, bar: 12, goal: 10 };
  yield {
    ...row,
    measure: "Importing a 50 MB log over a 5 MB one: time",
    value: large.time / small.time,
    floor: ms(small.time),
  };
  yield {
    ...row,
    measure: "… peak memory",
    value: large.memory / small.memory,
    floor: `${Math.round(small.memory / 1e6)} MB`,
  };
}
