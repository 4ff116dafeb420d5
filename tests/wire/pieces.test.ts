import { createHash } from "node:crypto";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { contentId } from "../../src/wire/content-id.ts";
import { cutBody } from "../../src/wire/cut-body.ts";
import type { Piece } from "../../src/wire/exchange.ts";
import { imageId } from "../../src/wire/image-id.ts";
import { leavesOf } from "../../src/wire/leaves.ts";
import { joinPieces, splitBody } from "../../src/wire/pieces.ts";

vi.mock("../../src/wire/content-id.ts", { spy: true });
vi.mock("../../src/wire/cut-body.ts", { spy: true });
vi.mock("../../src/wire/image-id.ts", { spy: true });

const lookupIn = (pieces: Piece[]) => {
  const byId = new Map(pieces.map((piece) => [piece.id, piece]));
  return (id: string) => byId.get(id);
};

const noise = (seed: string, length: number) =>
  createHash("shake128", { outputLength: length / 2 })
    .update(seed)
    .digest("hex");

test("an id is the start of the text's SHA-256, at every length around a block's end", () => {
  for (let length = 0; length < 140; length++) {
    const text = "上海 \ud83d a".repeat(30).slice(0, length);
    const digest = createHash("sha256").update(Buffer.from(text, "utf16le").swap16()).digest();
    expect(contentId(text)).toBe(digest.subarray(0, 15).toString("base64url"));
  }
});

// Stored records and approvals refer to these ids, so they can never change.
test.each([
  ["", "47DEQpj8HBSa-_TImW-5"],
  ["abc", "4mXpjJNP8f99VTWe7UhM"],
  ["上海😀", "6ESlLlCOjuczjrU0LdrD"],
  ["\ud83d", "B1XcbbZ22XQQsrJ6jDSt"],
  ["\ude00", "CNxqGpVf8PygoEficmTF"],
  ["\ufffd", "436_k4avU2hAZPTGBT-v"],
  ["x".repeat(27), "c3Y14NpRpMqgvTXO4CfD"],
  ["x".repeat(28), "fLdwe7DVWnaf2PKuv55Q"],
  ["x".repeat(31), "js7y823YGcPh-KMSbrny"],
  ["x".repeat(32), "WaHI0PVES7r2RMBSWgoi"],
  ["x".repeat(33), "2_NhMROyDwXMSiqTvC0V"],
  ["x".repeat(64), "X8I5BWUmQLVN-A7DJ7jH"],
  ["x".repeat(100_000), "Aty6fmIehum3L2H6B_Jg"],
])("text %# keeps its id", (text, id) => expect(contentId(text)).toBe(id));

test("a body keeps its id, whatever was split before it", () => {
  const messages = ["a", "b", "c"].map((seed) => ({ role: "user", content: noise(seed, 3000) }));
  const bodies = [messages, messages.slice(0, 2), messages].map((list) => JSON.stringify({ messages: list }));
  const [first, , again] = bodies.map(splitBody);
  expect(first?.bodyId).toBe("72St_PrNMs2gcTlDSdG6");
  expect(again).toEqual(first);
});

test.each([
  ["in one request", [["a", "b"]]],
  ["in two requests", [["c"], ["d"], ["d", "c"]]],
])("two images that were made to have one quick id stay apart %s", (id, requests) => {
  const bodies = requests.map((seeds) =>
    JSON.stringify(seeds.map((seed) => `data:image/png;base64,${noise(seed, 100_000)}`)),
  );
  vi.mocked(imageId).mockReturnValue(id);
  const split = bodies.map(splitBody);
  vi.mocked(imageId).mockReset();
  const lookup = lookupIn(split.flatMap(({ pieces }) => pieces));
  expect(lookup(id)).toBeDefined();
  expect(split.map(({ bodyId }, at) => joinPieces(bodyId, lookup) === bodies[at])).not.toContain(false);
});

test("any body is rebuilt exactly", () => {
  const fragment = fc.oneof(
    fc.string({ unit: "binary", maxLength: 300 }),
    fc.constantFrom(',{"role"', '}],"', "\ud83d", "\r\n", "😀".repeat(20_000), noise("a", 9000)),
  );
  fc.assert(
    fc.property(fc.array(fragment, { maxLength: 30 }), (fragments) => {
      const body = fragments.join("");
      const { bodyId, pieces } = splitBody(body);
      expect(joinPieces(bodyId, lookupIn(pieces))).toBe(body);
    }),
  );
});

test("a body is cut as it would be alone, however much of it repeats an earlier one", () => {
  const fragment = fc.oneof(
    fc.string({ maxLength: 40 }),
    fc.constantFrom(',{"role"', '}],"', "}]}", ";base64,", '"data":"', " ".repeat(30)),
    fc.tuple(fc.string(), fc.constantFrom(100, 254, 3000)).map(([seed, length]) => noise(seed, length)),
    fc.string().map((seed) => noise(seed, 6000).replaceAll("a", " ")),
  );
  const text = fc.array(fragment, { maxLength: 25, size: "max" }).map((fragments) => fragments.join(""));
  fc.assert(
    fc.property(text, text, text, (start, ending, otherEnding) => {
      leavesOf(start + otherEnding);
      const body = start + ending;
      expect(leavesOf(body)).toEqual(cutBody(body).map((text) => ({ id: expect.any(String), text })));
    }),
  );
});

test("of two conversations that take turns, only the ends are cut and hashed", () => {
  const bodyOf = (name: string, turns: number) =>
    JSON.stringify({
      messages: Array.from({ length: turns }, (_, turn) => ({
        role: "user",
        content: `${name} ${turn} `.repeat(20),
      })),
    });
  for (const name of ["main", "side"]) leavesOf(bodyOf(name, 200));
  vi.clearAllMocks();
  for (const name of ["main", "side"]) leavesOf(bodyOf(name, 201));
  expect(vi.mocked(cutBody).mock.calls.flat().join("").length).toBeLessThan(2000);
  expect(contentId).toHaveBeenCalledTimes(2);

  // One that has ended is not held for ever.
  for (let turns = 202; turns < 210; turns++) leavesOf(bodyOf("main", turns));
  leavesOf(bodyOf("side", 201));
  expect(cutBody).toHaveBeenLastCalledWith(bodyOf("side", 201));
});

test("a large image is not given to SHA-256, and each of its characters counts for its id", () => {
  const data = noise("image", 200_000);
  const places = [0, 1, 5, 10, 15, 65_535, 65_536, 199_999];
  const images = [data, `${data}A`, ...places.map((at) => `${data.slice(0, at)}Z${data.slice(at + 1)}`)];
  vi.clearAllMocks();
  const ids = images.map((image) => leavesOf(`{"data":"${image}"}`)[1]?.id);
  expect(new Set(ids).size).toBe(images.length);
  expect(vi.mocked(contentId).mock.calls.flat().join("").length).toBeLessThan(1000);
});

describe("ten times the turns take about ten times the bytes", () => {
  const tools = [{ type: "function", function: { name: "look", description: noise("tools", 600) } }];
  const shapes: Record<string, (messages: object[], turn: number) => string> = {
    "compact JSON": (messages) => JSON.stringify({ model: "m", messages, tools, stream: true }),
    "indented JSON": (messages) => JSON.stringify({ tools, messages }, null, 2),
    "a system prompt that changes every turn": (messages, turn) =>
      JSON.stringify({ messages: [{ role: "system", content: `Turn ${turn}` }, ...messages] }),
  };
  test.for(Object.entries(shapes))("%s", ([, render]) => {
    const storedBytes = (turns: number) => {
      const stored = new Map<string, Piece>();
      const messages: object[] = [];
      for (let turn = 0; turn < turns; turn++) {
        messages.push({ role: "user", content: noise(`q${turn}`, 400) });
        for (const piece of splitBody(render(messages, turn)).pieces) stored.set(piece.id, piece);
        messages.push({ role: "assistant", content: noise(`a${turn}`, 400) });
      }
      return JSON.stringify([...stored.values()]).length;
    };
    expect(storedBytes(300) / storedBytes(30)).toBeLessThan(14);
  });
});

test.for<[string, Piece[]]>([
  ["a missing piece", [{ id: "0", parts: ["gone"] }]],
  ["a cycle", [{ id: "0", parts: ["0"] }]],
  [
    "pieces that double at every level",
    [
      ...Array.from({ length: 50 }, (_, i) => ({ id: `${i}`, parts: [`${i + 1}`, `${i + 1}`] })),
      { id: "50", text: "ha" },
    ],
  ],
])("%s is refused", ([, pieces]) => {
  expect(() => joinPieces("0", lookupIn(pieces))).toThrow("damaged");
});
