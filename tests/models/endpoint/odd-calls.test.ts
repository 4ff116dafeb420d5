import { expect, test } from "vitest";
import { deltaEvent } from "../../support/scripted-endpoint.ts";
import { readPieces } from "./fixtures.ts";

const OSLO = '{"city":"Oslo"}';
const LIMA = '{"city":"Lima"}';
const piece = (index: number | undefined, id: string, name: string, input: unknown) => ({
  index,
  id,
  function: { name, arguments: input },
});
const pair = [piece(0, "", "look", OSLO), piece(1, "", "look", LIMA)];
const read = (chunks: object[]) =>
  readPieces([...chunks.map((chunk) => deltaEvent({ tool_calls: [chunk].flat() })), deltaEvent({}, "stop")])
    .calls;

test.each<[string, object[], string[]]>([
  ["null for no arguments", [piece(0, "a", "look", "null")], ["{}"]],
  ["a placeholder joined to the arguments", [piece(0, "a", "look", `{}${OSLO}`)], [OSLO]],
  ["two objects in one piece that disagree", [piece(0, "a", "look", OSLO + LIMA)], [OSLO + LIMA]],
  ["a placeholder, then another index", [piece(0, "a", "look", "{}"), piece(1, "", "", OSLO)], [OSLO]],
  ["a list without ids that is sent twice", [pair, pair], [OSLO, LIMA]],
  [
    "a list whose calls share an id",
    [[piece(undefined, "a", "look", OSLO), piece(undefined, "a", "look", LIMA)]],
    [OSLO, LIMA],
  ],
  ["an id that comes late", [piece(0, "", "look", ""), piece(0, "a", "look", OSLO)], [OSLO]],
  ["a name that ends after the arguments", [piece(0, "a", "lo", OSLO), piece(0, "", "ok", "")], [OSLO]],
  [
    "a second id on one index, before its name",
    [piece(0, "a", "look", OSLO), piece(0, "b", "", ""), piece(0, "", "look", LIMA)],
    [OSLO, LIMA],
  ],
])("calls are put together from %s", (_, chunks, texts) => {
  expect(read(chunks)).toMatchObject(texts.map((argumentsText) => ({ name: "look", argumentsText })));
});

test("values too deep to be stored are left out", () => {
  const deep: unknown = JSON.parse(`{"a":${"[".repeat(500)}${"]".repeat(500)}}`);
  expect(read([{ ...piece(0, "a", "look", deep), extra_content: deep }])).toEqual([
    { id: "a", name: "look", argumentsText: "(nested too deeply)" },
  ]);
});
