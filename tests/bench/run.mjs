// Prints the table of docs/performance.md. Name groups to run only those: `npm run bench -- library`.
import { cpus } from "node:os";

const GROUPS = [
  "size",
  "streaming",
  "shapes",
  "library",
  "long-run",
  "images",
  "record",
  "storage",
  "overview",
  "import",
  "memory",
  "agent-run",
  "search",
];
const chosen = process.argv.length > 2 ? process.argv.slice(2) : GROUPS;
const unknown = chosen.find((group) => !GROUPS.includes(group));
if (unknown) throw new Error(`There is no group "${unknown}". The groups are: ${GROUPS.join(", ")}.`);

console.log(
  `${cpus().length} cores (${cpus()[0].model}), ${process.platform}, Node ${process.versions.node}\n`,
);
console.log(
  "| Measure | Wireloupe | Floor | Peer | Bar | Goal | Verdict |\n| --- | --- | --- | --- | --- | --- | --- |",
);
for (const group of chosen) {
  const { default: rows } = await import(`./${group}.mjs`);
  for await (const { measure, value, show, floor = "", peer = "", bar, goal } of rows()) {
    const verdict = value <= goal ? "goal met" : value <= bar ? "bar met" : "**missed**";
    const limit = (figure) => (figure === undefined ? "" : show(figure));
    console.log(`| ${[measure, show(value), floor, peer, limit(bar), limit(goal), verdict].join(" | ")} |`);
  }
}
