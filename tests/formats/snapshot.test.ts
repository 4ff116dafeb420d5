import { readFileSync } from "node:fs";
import { Validator } from "@cfworker/json-schema";
import fc from "fast-check";
import * as babel from "prettier/plugins/babel";
import * as estree from "prettier/plugins/estree";
import { format } from "prettier/standalone";
import style from "../../.prettierrc.json" with { type: "json" };
import { expect, test } from "vitest";
import { importText } from "../../src/formats/import-text.ts";
import { failureSchema, messageSchema } from "../../src/formats/schemas/message.ts";
import { instant } from "../../src/formats/schemas/values.ts";
import { partSchema } from "../../src/formats/schemas/part.ts";
import { settingsSchema, setupSchema } from "../../src/formats/schemas/settings.ts";
import { exchangeSchema, pieceSchema, rpcSchema } from "../../src/formats/schemas/wire.ts";
import { packFragment, unpackFragment } from "../../src/formats/share-link.ts";
import { SNAPSHOT_VERSION, snapshotSchema } from "../../src/formats/snapshot/snapshot-schema.ts";
import { writeSnapshot } from "../../src/formats/snapshot/write-snapshot.ts";
import { arbitraryConversation } from "./arbitrary-conversation.ts";
import { jsonSchemaOf } from "./json-schema-of.ts";

const jsonSchema = {
  $schema: "https://json-schema.org/draft/2020-12/schema",
  title: "Wireloupe snapshot",
  ...jsonSchemaOf(snapshotSchema, {
    message: messageSchema,
    part: partSchema,
    settings: settingsSchema,
    setup: setupSchema,
    exchange: exchangeSchema,
    piece: pieceSchema,
    rpc: rpcSchema,
    failure: failureSchema,
    instant,
  }),
};
const validator = new Validator(structuredClone(jsonSchema), "2020-12");

test("any conversation comes back exactly, and its file fits the JSON Schema", () => {
  const property = fc.property(arbitraryConversation, fc.constantFrom(0, 2), (data, indent) => {
    const text = JSON.stringify(writeSnapshot(data), null, indent);
    const [back] = importText(new TextEncoder().encode(text));
    expect(back).toEqual(data);
    expect(JSON.stringify(writeSnapshot(back), null, indent)).toBe(text);
    // The validator throws on half a surrogate pair in a key.
    expect(validator.validate(JSON.parse(text.replaceAll("ud800", "u0041"))).errors).toEqual([]);
  });
  fc.assert(property, { seed: 7, numRuns: 100 });
});

test("the JSON Schema in docs is the one that the reader enforces", async () => {
  const text = await format(JSON.stringify(jsonSchema), {
    ...style,
    parser: "json",
    plugins: [babel, estree],
  });
  await expect(text).toMatchFileSnapshot("../../docs/snapshot.schema.json");
  expect(validator.validate({ format: "wireloupe", version: 1, messages: [{ id: "a" }] }).valid).toBe(false);
});

// A fixture is never edited: it stands for the files that people already have.
test.each(Array.from({ length: SNAPSHOT_VERSION }, (_, at) => at + 1))(
  "a file of version %i opens whole",
  (version) => {
    const text = readFileSync(new URL(`fixtures/snapshot-v${version}.json`, import.meta.url), "utf8");
    const file = JSON.parse(text);
    const [{ conversation, messages, setups, wire }] = importText(text);
    expect(file.version).toBe(version);
    expect(messages).toHaveLength(file.messages.length + file.otherMessages.length);
    expect(messages).toEqual(expect.arrayContaining([...file.messages, ...file.otherMessages]));
    expect({ conversation, setups, wire }).toMatchObject({
      conversation: file.conversation,
      setups: file.setups,
      wire: file.wire,
    });
  },
);

test("a list of messages is enough, and keys that this version does not know survive", () => {
  const message = (id: string) => ({
    id,
    role: "user",
    content: [{ type: "text", text: id }],
    createdAt: 1,
    mood: "fine",
  });
  const [data] = importText(
    JSON.stringify({ format: "wireloupe", version: 1, messages: [message("a"), message("b")] }),
  );
  expect(data.messages).toEqual([message("a"), { ...message("b"), parentId: "a" }]);
  expect(data.conversation).toMatchObject({ title: "a", leafId: "b" });
});

test("a share link's fragment unpacks to its text, and a cut or changed one is refused", async () => {
  const text = JSON.stringify(fc.sample(arbitraryConversation, { seed: 1, numRuns: 3 }));
  const fragment = await packFragment(text);
  expect(fragment).toMatch(/^[\w-]+$/);
  expect(await unpackFragment(fragment)).toBe(text);
  for (const broken of [
    fragment.slice(0, -8),
    `${fragment.slice(0, 200)}AAAA${fragment.slice(204)}`,
    "",
    "%%",
  ])
    await expect(unpackFragment(broken)).rejects.toMatchObject({ code: "broken-link" });
});
