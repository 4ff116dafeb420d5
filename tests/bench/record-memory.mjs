// Loaded into the recorder, which then answers each message with its memory after a collection.
process.on("message", () => {
  globalThis.gc();
  globalThis.gc();
  const { heapUsed, external, rss } = process.memoryUsage();
  process.send({ held: heapUsed + external, rss });
});
process.on("disconnect", () => process.exit());
