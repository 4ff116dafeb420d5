import fc from "fast-check";
import type { Message, Part, Turn } from "../../src/agent/message.ts";
import { defaultSettings, type Settings } from "../../src/agent/settings.ts";
import type { ConversationData } from "../../src/formats/conversation.ts";
import { splitBody } from "../../src/wire/pieces.ts";

const AWKWARD = [
  "",
  "__proto__",
  "\r\n",
  "\n\uFEFF",
  "\ud800",
  "\0",
  '\\"',
  "上海 😀",
  "模型请求：{",
  '"format": "wireloupe"',
  "</task>",
];
const text = fc.oneof(fc.string({ unit: "binary", maxLength: 20 }), fc.constantFrom(...AWKWARD));
/** JSON has no negative zero. */
const json = fc.jsonValue({ maxDepth: 3 }).map((value): unknown => JSON.parse(JSON.stringify(value)));
const time = fc.integer({ min: 0, max: 4e12 });
const protocol = fc.constantFrom("xml", "native");

function record<Type>(
  fields: { [Key in keyof Type]: fc.Arbitrary<Type[Key]> },
  requiredKeys?: (keyof Type)[],
) {
  return fc.record(fields, { requiredKeys, noNullPrototype: true }) as fc.Arbitrary<Type>;
}

const is = fc.constant;
const files = fc.dictionary(text, fc.option(text), { maxKeys: 2, noNullPrototype: true });

const part: fc.Arbitrary<Part> = fc.oneof(
  record({ type: is("text"), text }),
  record({ type: is("reasoning"), text, field: is("reasoning_content") }, ["type", "text"]),
  record({ type: is("image"), mediaType: is("image/png"), data: fc.base64String() }),
  record({ type: is("file"), name: text, text }),
  record({ type: is("note"), kind: is("resumed"), idleMs: time }),
  record(
    {
      type: is("tool-call"),
      toolCallId: text,
      toolName: text,
      input: json,
      server: text,
      rawInput: text,
      mistake: record({ kind: is("cut-off"), message: text }),
    },
    ["type", "toolCallId", "toolName", "input"],
  ),
  record(
    {
      type: is("tool-result"),
      toolCallId: text,
      toolName: text,
      output: json,
      isError: fc.boolean(),
      editedInput: json,
      outcome: is("denied"),
    },
    ["type", "toolCallId", "toolName", "output", "isError"],
  ),
);

const turn: fc.Arbitrary<Turn> = record(
  {
    protocol,
    model: record({ id: text, source: text }),
    finishReason: fc.constantFrom("stop", "aborted"),
    setupId: is("setup"),
    rawText: text,
    usage: record({
      inputTokens: fc.nat(),
      outputTokens: fc.nat(),
      cost: fc.double({ min: 0, max: 9, noNaN: true }),
    }),
  },
  ["protocol", "model", "finishReason"],
);

const settings: fc.Arbitrary<Settings> = record({
  protocol,
  systemPrompt: text,
  sampling: record({ extraBody: fc.dictionary(text, json, { maxKeys: 2, noNullPrototype: true }) }, []),
  tools: fc.dictionary(text, record({ description: text }), { maxKeys: 2, noNullPrototype: true }),
}).map((chosen) => ({ ...defaultSettings(), ...chosen }));

const node = record({
  parent: fc.nat(),
  body: fc
    .array(text)
    .map((texts) => JSON.stringify({ messages: texts.map((content) => ({ role: "user", content })) })),
  response: text,
  rpc: json,
  message: record(
    {
      role: fc.constantFrom("user", "assistant", "tool"),
      content: fc.array(part, { maxLength: 3 }),
      createdAt: time,
      turn,
      fileChanges: files,
    },
    ["role", "content", "createdAt"],
  ),
});

/** Any tree of messages, with several roots at times, open at any message. */
export const arbitraryConversation: fc.Arbitrary<ConversationData> = record({
  nodes: fc.array(node, { maxLength: 8 }),
  leaf: fc.nat(),
  settings,
  header: record(
    { title: text, createdAt: time, updatedAt: time, draft: text, pinned: is(true), pendingFiles: files },
    ["title", "createdAt", "updatedAt"],
  ),
}).map(({ nodes, leaf, settings, header }) => {
  const messages = nodes.map(({ parent, message }, at): Message => {
    const parentAt = parent % (at + 1);
    return { ...message, id: `m${at}`, ...(parentAt < at && { parentId: `m${parentAt}` }) };
  });
  const leafId = messages[leaf % messages.length]?.id;
  const bodies = nodes.map(({ body }) => splitBody(body));
  const checkpoints = leafId
    ? [{ id: "c", name: header.title, messageId: leafId, settings, createdAt: 0 }]
    : [];
  return {
    conversation: { id: "conversation", ...header, ...(leafId && { leafId }), settings, checkpoints },
    messages,
    setups: [{ id: "setup", settings, tools: [] }],
    wire: {
      exchanges: nodes.map(({ response }, at) => ({
        id: `e${at}`,
        messageId: `m${at}`,
        url: "",
        requestHeaders: {},
        bodyId: bodies[at]!.bodyId,
        response,
        arrivals: [1, response.length],
      })),
      pieces: [...new Map(bodies.flatMap(({ pieces }) => pieces).map((piece) => [piece.id, piece])).values()],
      rpc: nodes.map(({ rpc }, at) => ({
        id: `r${at}`,
        messageId: `m${at}`,
        toolCallId: "t",
        at: 0,
        server: "s",
        direction: "sent" as const,
        message: rpc,
      })),
    },
  };
});
