import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";

let errors: string[];
beforeAll(() => {
  const tsc = join(import.meta.dirname, "../../node_modules/typescript/bin/tsc");
  const project = join(import.meta.dirname, "drift");
  errors = spawnSync(process.execPath, [tsc, "-p", project], { encoding: "utf8" }).stdout.split("\n");
}, 120_000);

test.each([
  ["schemas/message.ts", "newInMistake"],
  ["schemas/settings.ts", "newInTool"],
  ["schemas/conversation.ts", "newInCheckpoint"],
  ["schemas/wire.ts", "newInExchange"],
  ["evals/suite.ts", "newInTool"],
])("%s does not compile once its type has gained %s", (file, field) => {
  expect(errors).toContainEqual(expect.stringMatching(`${file}.*only in the type: [^"]*\\.${field}: string`));
});

test.each([
  ["a new union member", "only in the type: .shapes[](ring).type = ring"],
  ["a member that the type lost", "only in the schema: .shapes[](line).type = line"],
  ["a new literal", "only in the type: .shapes[](dot).colour = green"],
  ["a field of another member", "only in the type: .shapes[](dot).length: number"],
  ["a field that became required", `type '"only in the schema: .shapes[](line).length = undefined"'`],
  ["the same fields in other members", "the type and the schema combine their fields differently"],
])("%s is named", (_, sentence) => expect(errors).toContainEqual(expect.stringContaining(sentence)));
