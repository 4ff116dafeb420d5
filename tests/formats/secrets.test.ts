import { expect, test } from "vitest";
import { Masker } from "../../src/agent/masker.ts";
import type { ConversationData } from "../../src/formats/conversation.ts";
import { importText } from "../../src/formats/import-text.ts";
import { keysIn, maskKeys } from "../../src/formats/secrets/key-shapes.ts";
import { maskConversation, textsOf } from "../../src/formats/secrets/mask-conversation.ts";
import { joinPieces } from "../../src/wire/pieces.ts";
import { assistant, logged, stream, user } from "./sample-captures.ts";

// Put together here, so that no scanner takes this file for a leak.
const filler = (length: number) => "a1B2".repeat(length).slice(0, length);
const KEY = `sk-${filler(40)}`;

const bodiesOf = ({ wire }: ConversationData) =>
  wire.exchanges.map(({ bodyId }) =>
    joinPieces(bodyId, (id) => wire.pieces.find((piece) => piece.id === id)),
  );

test.each([
  ["API key", `OPENAI_API_KEY=${KEY}`],
  ["API key", `密钥是${KEY}。`],
  ["API key", JSON.stringify(`first line\n${KEY}`)],
  ["Anthropic key", `sk-ant-${filler(40)}`],
  ["Google key", `?key=AIza${filler(35)}&x`],
  ["GitHub token", `ghp_${filler(36)}`],
  ["AWS key", `AKIA${filler(16).toUpperCase()}`],
  ["JSON Web Token", `eyJ${filler(20)}.eyJ${filler(20)}.${filler(20)}`],
  ["Bearer token", `Authorization: Bearer ${filler(30)}`],
  ["Private key", `-----BEGIN RSA PRIVATE KEY-----\n${filler(64)}\n${filler(64)}\n-----END`],
])("%s is found and masked", (kind, text) => {
  expect(keysIn(text)).toMatchObject([{ kind }]);
  expect(maskKeys(text)).not.toMatch(/a1b2/i);
  expect(maskKeys(text)).toHaveLength(text.length);
});

test.each([
  "risk-assessment-for-the-third-quarter",
  "sk-learn",
  "Bearer $API_KEY",
  "0123456789abcdef0123456789abcdef01234567",
  `iVBORAKIA${filler(16).toUpperCase()}`,
])("%s is no key", (text) => expect(keysIn(text)).toEqual([]));

test("a key leaves the messages, the requests and a stream that has it in fragments", () => {
  const log =
    logged([user(`Use ${KEY}`)], stream("OK")) +
    logged([user(`Use ${KEY}`), assistant("OK"), user("Repeat")], stream(KEY.slice(0, 9), KEY.slice(9)));
  const [data] = importText(log);
  const clean = maskConversation(data, maskKeys);
  expect(JSON.stringify(clean)).not.toContain("a1B2");
  expect(bodiesOf(clean)).toEqual(bodiesOf(data).map(maskKeys));
  expect(clean.wire.exchanges[0]?.response).toBe(data.wire.exchanges[0]?.response);
  expect(JSON.stringify(data)).toContain(KEY);
});

test("a key is found where a request's pieces meet", () => {
  const [data] = importText(logged([user("A")], stream("a")));
  data.wire.exchanges[0]!.bodyId = "whole";
  data.wire.pieces = [
    { id: "left", text: `x ${KEY.slice(0, 12)}` },
    { id: "right", text: `${KEY.slice(12)} y` },
    { id: "inner", parts: ["right"] },
    { id: "whole", parts: ["left", "inner"] },
  ];
  expect([...textsOf(data)].flatMap(keysIn)).toHaveLength(1);
  expect(JSON.stringify(maskConversation(data, new Masker([[KEY]]).mask))).not.toContain("a1B2");
});

test("a conversation with nothing to mask is not touched", () => {
  const [data] = importText(logged([user("A")], stream("a")));
  expect(maskConversation(data, maskKeys)).toBe(data);
});
