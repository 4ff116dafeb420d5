import { readFileSync } from "node:fs";
import { CONTROL_TOKENS, END_OF_TURN, MERGES, spell, TAG_TOKENS, TOKENS } from "./vocabulary.ts";
import { type GgufValue, type Tensor, TOKEN_TYPE, writeGguf } from "./write-gguf.ts";

export const ANSWER = "The clock has spoken.";

/** Each reply is a chain of tokens, and a token may stand in one place only. */
const REPLIES = {
  native: [
    "<tool_call>",
    '\n{"name": "get_current_time",',
    ' "arguments": {"city":',
    ' "Tokyo"}}\n',
    "</tool_call>",
  ],
  xml: ["<get_current_time>\n", "<city>Paris", "</city>\n", "</get_current_time>"],
  answer: ["The clock", " has", " spoken."],
  endless: [" and on"],
};

const WIDTH = 32;
const CHATML_WITH_TOOLS = readFileSync(new URL("../../engines/chatml-tools.jinja", import.meta.url), "utf8");
const PLAIN_CHATML = `{%- for message in messages -%}{{- '<|im_start|>' + message.role + '\\n' + message.content + '<|im_end|>\\n' -}}{%- endfor -%}
{%- if add_generation_prompt -%}{{- '<|im_start|>assistant\\n' -}}{%- endif -%}`;

/** The model sees only its last token, so the template ends the prompt with one that says which reply is due. */
const CUE = `
{%- if add_generation_prompt -%}
  {%- set last = messages[-1].content or '' -%}
  {%- if messages[-1].role == 'tool' or 'Result:' in last or '<tool_response>' in last -%}<|answer|>
  {%- elif 'for ever' in last -%}<|endless|>
  {%- elif '<get_current_time>' in (messages[0].content or '') -%}<|xml|>
  {%- endif -%}
{%- endif -%}`;

/**
 * A real GGUF of one empty layer, whose output matrix leads from each token of a reply to the next.
 * It calls `get_current_time` under either protocol, and answers once it has a result. Asked to go on
 * "for ever", it does. `extraTokens` follow the shared vocabulary, and are written only if forced.
 */
export function scriptedGguf({
  templateHasTools = true,
  architecture = "llama",
  extraTokens = [] as string[],
} = {}): Buffer {
  const cues = ["<|xml|>", "<|answer|>", "<|endless|>"];
  const pieces = Object.values(REPLIES).flat().map(spell);
  const tokens = [...new Set([...TOKENS, ...extraTokens.map(spell), ...cues, ...pieces])];
  const typeOf = (token: string) => {
    if ([...CONTROL_TOKENS, ...cues].includes(token)) return TOKEN_TYPE.control;
    return TAG_TOKENS.includes(token) ? TOKEN_TYPE.userDefined : TOKEN_TYPE.normal;
  };

  // A token's embedding is its state. State 0, of every other token, begins the function call.
  const states = tokens.map(() => 0);
  const output = new Float32Array(tokens.length * WIDTH);
  let lastState = 0;
  const enter = (token: string) => (states[tokens.indexOf(token)] = ++lastState);
  for (const [name, reply] of Object.entries(REPLIES)) {
    let state = name === "native" ? 0 : enter(`<|${name}|>`);
    for (const piece of reply.map(spell)) {
      output[tokens.indexOf(piece) * WIDTH + state] = 10;
      state = enter(piece);
    }
    const next = name === "endless" ? states.indexOf(state) : END_OF_TURN;
    output[next * WIDTH + state] = 10;
  }
  const embedding = new Float32Array(output.length);
  states.forEach((state, token) => (embedding[token * WIDTH + state] = 1));

  const metadata: Record<string, GgufValue> = {
    "general.architecture": architecture,
    "llama.context_length": 32_768,
    "llama.embedding_length": WIDTH,
    "llama.block_count": 1,
    "llama.feed_forward_length": WIDTH,
    "llama.attention.head_count": 1,
    "llama.attention.head_count_kv": 1,
    "llama.attention.layer_norm_rms_epsilon": 1e-5,
    "llama.rope.dimension_count": WIDTH,
    "tokenizer.ggml.model": "gpt2",
    "tokenizer.ggml.pre": "gpt-2",
    "tokenizer.ggml.tokens": tokens,
    "tokenizer.ggml.token_type": tokens.map(typeOf),
    "tokenizer.ggml.merges": MERGES,
    "tokenizer.ggml.bos_token_id": 0,
    "tokenizer.ggml.eos_token_id": END_OF_TURN,
    "tokenizer.ggml.add_bos_token": false,
    "tokenizer.chat_template": (templateHasTools ? CHATML_WITH_TOOLS : PLAIN_CHATML) + CUE,
  };
  const norms = ["output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"];
  const layers = ["attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"];
  const tensors: Tensor[] = [
    { name: "token_embd.weight", shape: [WIDTH, tokens.length], data: embedding },
    { name: "output.weight", shape: [WIDTH, tokens.length], data: output },
    ...norms.map((name) => ({
      name: `${name}.weight`,
      shape: [WIDTH],
      data: new Float32Array(WIDTH).fill(1),
    })),
    ...layers.map((name) => ({
      name: `blk.0.${name}.weight`,
      shape: [WIDTH, WIDTH],
      data: new Float32Array(WIDTH ** 2),
    })),
  ];
  return writeGguf(metadata, tensors);
}
