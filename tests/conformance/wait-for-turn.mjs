// Preloaded into each client. The suite starts some forty at once, and on a small machine they would
// starve one another for so long that its servers close their idle connections under them.
import { mkdirSync, rmdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const POLL_MS = 200;
const slots = Array.from({ length: availableParallelism() }, (_, slot) =>
  join(process.env.CONFORMANCE_TURNS, `${slot}`),
);

function claim(slot) {
  try {
    mkdirSync(slot);
  } catch (error) {
    if (error.code === "EEXIST") return false;
    throw error;
  }
  process.once("exit", () => rmdirSync(slot));
  return true;
}

while (!slots.some(claim)) await sleep(POLL_MS);
