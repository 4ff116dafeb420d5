// A reply as each API streams it, by the API's path. It is `{ text, call, signature }`, and only the text is needed.
import { DELTA_LENGTH } from "./answer.mjs";

const pieces = (text) => text.match(new RegExp(`[^]{1,${DELTA_LENGTH}}`, "g")) ?? [];
const named = (type, fields) => `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`;

function chatCompletions({ text, call }) {
  const event = (delta, finish_reason = null) =>
    `data: ${JSON.stringify({ id: "bench", object: "chat.completion.chunk", created: 0, model: "bench", choices: [{ index: 0, delta, finish_reason }] })}\n\n`;
  const callEvent = (fields) => event({ tool_calls: [{ index: 0, ...fields }] });
  const callEvents = ({ id, name, input }) => [
    callEvent({ id, type: "function", function: { name, arguments: "" } }),
    ...pieces(JSON.stringify(input)).map((part) => callEvent({ function: { arguments: part } })),
  ];
  return [
    event({ role: "assistant" }),
    ...pieces(text).map((content) => event({ content })),
    ...(call ? callEvents(call) : []),
    event({}, call ? "tool_calls" : "stop"),
    "data: [DONE]\n\n",
  ];
}

function messages({ text, call, signature }) {
  const blocks = [
    signature && [{ type: "thinking", thinking: "" }, [{ type: "signature_delta", signature }]],
    text && [{ type: "text", text: "" }, pieces(text).map((part) => ({ type: "text_delta", text: part }))],
    call && [
      { type: "tool_use", id: call.id, name: call.name, input: {} },
      pieces(JSON.stringify(call.input)).map((part) => ({ type: "input_json_delta", partial_json: part })),
    ],
  ].filter(Boolean);
  const message = { id: "msg_bench", type: "message", role: "assistant", model: "bench", content: [] };
  return [
    named("message_start", { message }),
    ...blocks.flatMap(([content_block, deltas], index) => [
      named("content_block_start", { index, content_block }),
      ...deltas.map((delta) => named("content_block_delta", { index, delta })),
      named("content_block_stop", { index }),
    ]),
    named("message_delta", { delta: { stop_reason: call ? "tool_use" : "end_turn" } }),
    named("message_stop"),
  ];
}

function responses({ text, call, signature }) {
  const json = call && JSON.stringify(call.input);
  const content = [{ type: "output_text", text, annotations: [] }];
  const outputs = [
    signature && { start: { type: "reasoning", summary: [] }, end: { encrypted_content: signature } },
    text && {
      start: { type: "message", role: "assistant", content: [] },
      end: { content },
      deltas: ["response.output_text.delta", text],
    },
    call && {
      start: { type: "function_call", call_id: call.id, name: call.name, arguments: "" },
      end: { arguments: json },
      deltas: ["response.function_call_arguments.delta", json],
    },
  ].filter(Boolean);
  const output = outputs.map(({ start, end }, index) => ({ id: `item_${index}`, ...start, ...end }));
  const response = { id: "resp_bench", object: "response", model: "bench" };
  return [
    named("response.created", { response: { ...response, status: "in_progress", output: [] } }),
    ...outputs.flatMap(({ start, deltas: [type, whole] = ["", ""] }, output_index) => {
      const item = output[output_index];
      return [
        named("response.output_item.added", { output_index, item: { id: item.id, ...start } }),
        ...pieces(whole).map((delta) => named(type, { item_id: item.id, output_index, delta })),
        named("response.output_item.done", { output_index, item }),
      ];
    }),
    named("response.completed", { response: { ...response, status: "completed", output } }),
  ];
}

export const APIS = {
  "chat-completions": { label: "Chat Completions", path: "/chat/completions", events: chatCompletions },
  responses: { label: "Responses", path: "/responses", events: responses },
  messages: { label: "Messages", path: "/messages", events: messages },
};

export const apiAt = (url) => Object.values(APIS).find(({ path }) => url.endsWith(path));
