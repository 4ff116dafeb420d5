import { getHeapStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { snapshotOf, text, withImported } from "../overview/set-up.ts";

setFlagsFromString("--expose-gc");

function heapInUse(): number {
  runInNewContext("gc()");
  return getHeapStatistics().used_heap_size;
}

test("a recorded piece does not keep the request that it was cut from", async () => {
  const { host, id } = await withImported(snapshotOf(["user", text("Go.")]));
  const { wire, queue } = await host.conversations.get(id);
  const before = heapInUse();
  for (let turn = 0; turn < 50; turn++) {
    const request = JSON.stringify(["The history. ".repeat(80_000), `What turn ${turn} added to it.`]);
    wire.savePieces([{ id: `piece-${turn}`, text: request.slice(-40) }]);
  }
  await queue.settled();
  expect(heapInUse() - before).toBeLessThan(10e6);
  expect(wire.recordedPieces()).toHaveLength(50);
});
