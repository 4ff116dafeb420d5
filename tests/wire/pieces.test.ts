import { createHash } from "node:crypto";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { contentId } from "../../src/wire/content-id.ts";
import type { Piece } from "../../src/wire/exchange.ts";
import { joinPieces, splitBody } from "../../src/wire/pieces.ts";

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
