// SEED=7 RUNS=5000 npx vitest run tests/stress tries other faults, for longer.
export const SEED = Number(process.env.SEED ?? 1);
export const RUNS = Number(process.env.RUNS ?? 600);
export const TIMEOUT = 300_000 + RUNS * 500;
