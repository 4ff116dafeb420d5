// A scripted reply as each API streams it. tests/apis/official-sdks.test.ts holds these to the providers' own readers.

/** Holds a stream at one point until the test lets it go on. */
export interface Gate {
  /** Resolves once everything before the gate has been written. */
  reached: Promise<void>;
  release(): void;
  pass(): Promise<void>;
}

/** A string is one delta. A list gives a delta for each string and waits at each gate. */
export type Pieces = string | (string | Gate)[];

export interface ScriptedCompletion {
  reasoning?: Pieces;
  /** Of the reasoning, in Messages. In Responses it is the encrypted content. */
  signature?: string;
  text?: Pieces;
  /** Give `input` as a value, or `arguments` as the raw text. */
  toolCalls?: { name: string; input?: unknown; arguments?: Pieces; id?: string }[];
  /** `input` includes `cached`. */
  usage?: { input: number; output: number; cached?: number };
  /** As Chat Completions spells it. */
  finishReason?: string;
  /** Breaks the connection in place of finishing. */
  cut?: boolean;
}

type Stream = (string | Gate)[];

const deltas = (pieces: Pieces | undefined, write: (text: string) => string): Stream =>
  [pieces ?? []].flat().map((piece) => (typeof piece === "string" ? write(piece) : piece));
const whole = (pieces: Pieces | undefined) =>
  deltas(pieces, String)
    .filter((piece) => typeof piece === "string")
    .join("");

function callsOf({ toolCalls = [] }: ScriptedCompletion, turn: number) {
  return toolCalls.map(({ name, input = {}, id, arguments: pieces = JSON.stringify(input) }, index) => ({
    id: id ?? `call_${turn}_${index}`,
    name,
    pieces,
  }));
}

function chunk(fields: object): string {
  return `data: ${JSON.stringify({ id: "scripted", object: "chat.completion.chunk", ...fields })}\n\n`;
}

/** One event of Chat Completions that holds one delta, for building raw streams. */
export function deltaEvent(delta: object, finishReason: string | null = null): string {
  return chunk({ choices: [{ index: 0, delta, finish_reason: finishReason }] });
}

/** One event of Responses or Messages. */
export function namedEvent(type: string, fields: object = {}): string {
  return `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`;
}

function chatCompletions(reply: ScriptedCompletion, turn: number): Stream {
  const { usage } = reply;
  const calls = callsOf(reply, turn);
  const body = [
    deltaEvent({ role: "assistant", content: "" }),
    ...deltas(reply.reasoning, (text) => deltaEvent({ reasoning_content: text })),
    ...deltas(reply.text, (content) => deltaEvent({ content })),
    ...calls.flatMap(({ id, name, pieces }, index) => [
      deltaEvent({ tool_calls: [{ index, id, type: "function", function: { name, arguments: "" } }] }),
      ...deltas(pieces, (text) => deltaEvent({ tool_calls: [{ index, function: { arguments: text } }] })),
    ]),
  ];
  if (reply.cut) return body;
  body.push(deltaEvent({}, reply.finishReason ?? (calls.length > 0 ? "tool_calls" : "stop")));
  if (usage) {
    const counts = { prompt_tokens: usage.input, completion_tokens: usage.output };
    const details = usage.cached === undefined ? undefined : { cached_tokens: usage.cached };
    body.push(chunk({ choices: [], usage: { ...counts, prompt_tokens_details: details } }));
  }
  return [...body, "data: [DONE]\n\n"];
}

function responses(reply: ScriptedCompletion, turn: number): Stream {
  const { reasoning, signature, text, usage, finishReason } = reply;
  const response = {
    id: `resp_${turn}`,
    object: "response",
    created_at: 1_800_000_000,
    model: "scripted",
    status: "in_progress",
    output: [],
  };
  const body: Stream = [namedEvent("response.created", { response })];
  const output: object[] = [];
  const event = (type: string, fields: object) =>
    namedEvent(`response.${type}`, { output_index: output.length, ...fields });
  const add = (start: object, middle: Stream, item: object) => {
    body.push(event("output_item.added", { item: start }), ...middle, event("output_item.done", { item }));
    output.push(item);
  };

  if (reasoning !== undefined || signature) {
    const start = { id: `rs_${turn}`, type: "reasoning", summary: [] };
    const at = { item_id: start.id, summary_index: 0 };
    const part = (said: string) => ({ type: "summary_text", text: said });
    const middle = [
      event("reasoning_summary_part.added", { ...at, part: part("") }),
      ...deltas(reasoning, (delta) => event("reasoning_summary_text.delta", { ...at, delta })),
    ];
    add(start, middle, { ...start, summary: [part(whole(reasoning))], encrypted_content: signature });
  }
  if (text !== undefined) {
    const start = {
      id: `msg_${turn}`,
      type: "message",
      role: "assistant",
      status: "in_progress",
      content: [],
    };
    const at = { item_id: start.id, content_index: 0 };
    const part = (said: string) => ({ type: "output_text", text: said, annotations: [] });
    const middle = [
      event("content_part.added", { ...at, part: part("") }),
      ...deltas(text, (delta) => event("output_text.delta", { ...at, delta })),
    ];
    add(start, middle, { ...start, status: "completed", content: [part(whole(text))] });
  }
  for (const [index, { id, name, pieces }] of callsOf(reply, turn).entries()) {
    const start = { id: `fc_${turn}_${index}`, type: "function_call", call_id: id, name, arguments: "" };
    const middle = deltas(pieces, (delta) =>
      event("function_call_arguments.delta", { item_id: start.id, delta }),
    );
    add(start, middle, { ...start, arguments: whole(pieces), status: "completed" });
  }
  if (reply.cut) return body;

  const reason = { length: "max_output_tokens", content_filter: "content_filter" }[finishReason ?? ""];
  const status = reason ? "incomplete" : "completed";
  const counts = usage && {
    input_tokens: usage.input,
    output_tokens: usage.output,
    total_tokens: usage.input + usage.output,
    input_tokens_details: { cached_tokens: usage.cached },
  };
  const ended = { ...response, status, output, usage: counts, incomplete_details: reason && { reason } };
  return [...body, namedEvent(`response.${status}`, { response: ended })];
}

function messages(reply: ScriptedCompletion, turn: number): Stream {
  const { reasoning, signature = "", text, usage = { input: 0, output: 0 }, finishReason } = reply;
  const counts = {
    input_tokens: usage.input - (usage.cached ?? 0),
    cache_read_input_tokens: usage.cached,
    output_tokens: 0,
  };
  const message = {
    id: `msg_${turn}`,
    type: "message",
    role: "assistant",
    model: "scripted",
    content: [],
    usage: counts,
  };
  const body: Stream = [namedEvent("message_start", { message }), namedEvent("ping")];
  let index = 0;
  const delta = (type: string, field: string) => (piece: string) =>
    namedEvent("content_block_delta", { index, delta: { type, [field]: piece } });
  const add = (content_block: object, middle: Stream) => {
    body.push(namedEvent("content_block_start", { index, content_block }), ...middle);
    body.push(namedEvent("content_block_stop", { index: index++ }));
  };

  if (reasoning !== undefined || signature) {
    const middle = [
      ...deltas(reasoning, delta("thinking_delta", "thinking")),
      delta("signature_delta", "signature")(signature),
    ];
    add({ type: "thinking", thinking: "", signature: "" }, middle);
  }
  if (text !== undefined) add({ type: "text", text: "" }, deltas(text, delta("text_delta", "text")));
  const calls = callsOf(reply, turn);
  for (const { id, name, pieces } of calls)
    add({ type: "tool_use", id, name, input: {} }, deltas(pieces, delta("input_json_delta", "partial_json")));
  if (reply.cut) return body;

  const unusual = { length: "max_tokens", content_filter: "refusal" }[finishReason ?? ""];
  const stop_reason = unusual ?? (calls.length > 0 ? "tool_use" : "end_turn");
  const ending = namedEvent("message_delta", {
    delta: { stop_reason },
    usage: { output_tokens: usage.output },
  });
  return [...body, ending, namedEvent("message_stop")];
}

/** By the path of their API. */
export const STREAM_WRITERS = {
  "/v1/chat/completions": chatCompletions,
  "/v1/responses": responses,
  "/v1/messages": messages,
};
