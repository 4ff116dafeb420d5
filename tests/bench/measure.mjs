import { fork } from "node:child_process";
import { once } from "node:events";

export const SAMPLES = Number(process.env.SAMPLES ?? 5);

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Takes turns among the contenders, so that drift hits them alike. Gives each one's medians. */
export async function sampleEach(contenders, samples = SAMPLES) {
  const taken = Object.keys(contenders).map((name) => [name, []]);
  for (let round = 0; round < samples; round++)
    for (const [name, all] of taken) all.push(await contenders[name]());
  const medians = (all) =>
    Object.fromEntries(Object.keys(all[0]).map((key) => [key, median(all.map((one) => one[key]))]));
  return Object.fromEntries(taken.map(([name, all]) => [name, medians(all)]));
}

/** Starts a script beside this one, and waits for its first message. */
export async function launch(script, ...args) {
  const child = fork(new URL(script, import.meta.url), args.map(String));
  const failed = once(child, "close").then(([status]) =>
    Promise.reject(new Error(`${script} ${args.join(" ")} ended with ${status}`)),
  );
  const [message] = await Promise.race([once(child, "message"), failed]);
  return { message, close: () => child.kill() };
}

export const ms = (value) => `${Math.round(value).toLocaleString("en")} ms`;
export const ratio = (value) => `${value.toFixed(value < 10 ? 2 : 0)}×`;
