// Converts a Granite 4.0 checkpoint whose layers are all attention, which llama.cpp calls `granite`.
import { quantize, TOKEN_TYPE, writeGguf } from "../support/local/write-gguf.ts";

/**
 * @param {Record<string, Buffer>} files The checkpoint's files, by their names on Hugging Face.
 * @returns {Buffer} A GGUF with its matrices in Q8_0.
 */
export function graniteToGguf(files) {
  const config = JSON.parse(files["config.json"].toString());
  const headSize = config.hidden_size / config.num_attention_heads;
  const metadata = {
    "general.architecture": "granite",
    "granite.vocab_size": config.vocab_size,
    "granite.context_length": config.max_position_embeddings,
    "granite.block_count": config.num_hidden_layers,
    "granite.embedding_length": config.hidden_size,
    "granite.feed_forward_length": config.shared_intermediate_size,
    "granite.attention.head_count": config.num_attention_heads,
    "granite.attention.head_count_kv": config.num_key_value_heads,
    "granite.attention.layer_norm_rms_epsilon": { float: config.rms_norm_eps },
    "granite.attention.scale": { float: config.attention_multiplier },
    "granite.rope.dimension_count": headSize,
    "granite.rope.freq_base": { float: config.rope_theta },
    "granite.embedding_scale": { float: config.embedding_multiplier },
    "granite.residual_scale": { float: config.residual_multiplier },
    "granite.logit_scale": { float: config.logits_scaling },
    ...tokenizerMetadata(JSON.parse(files["tokenizer.json"].toString()), config),
    "tokenizer.chat_template": files["chat_template.jinja"].toString(),
  };
  const read = safetensorsReader(files["model.safetensors"]);
  const tensors = Array.from(
    weights(read, config.num_hidden_layers, headSize),
    ([name, { shape, values }]) => ({
      name: `${name}.weight`,
      shape: shape.toReversed(),
      data: shape.length === 1 ? values : quantize(values),
    }),
  );
  return writeGguf(metadata, tensors);
}

function tokenizerMetadata({ model, added_tokens: added }, config) {
  const known = new Map();
  for (const [text, id] of Object.entries(model.vocab)) known.set(id, { text, type: TOKEN_TYPE.normal });
  for (const { id, content, special } of added)
    known.set(id, { text: content, type: special ? TOKEN_TYPE.control : TOKEN_TYPE.userDefined });
  const tokens = Array.from(
    { length: config.vocab_size },
    (_, id) => known.get(id) ?? { text: `<unused ${id}>`, type: TOKEN_TYPE.unused },
  );
  return {
    "tokenizer.ggml.model": "gpt2",
    // llama.cpp's name for the pattern by which this tokenizer splits text into words.
    "tokenizer.ggml.pre": "dbrx",
    "tokenizer.ggml.tokens": tokens.map(({ text }) => text),
    "tokenizer.ggml.token_type": tokens.map(({ type }) => type),
    "tokenizer.ggml.merges": model.merges.map((pair) => [pair].flat().join(" ")),
    "tokenizer.ggml.bos_token_id": config.bos_token_id,
    "tokenizer.ggml.eos_token_id": config.eos_token_id,
    "tokenizer.ggml.add_bos_token": false,
  };
}

/** Each weight under llama.cpp's name for it. One at a time, so that few are ever in memory as floats. */
function* weights(read, layerCount, headSize) {
  // The output matrix is tied to this one.
  yield ["token_embd", read("embed_tokens")];
  yield ["output_norm", read("norm")];
  for (let layer = 0; layer < layerCount; layer++) {
    const part = (name) => read(`layers.${layer}.${name}`);
    const [gate, up] = halves(part("shared_mlp.input_linear"));
    yield [`blk.${layer}.attn_norm`, part("input_layernorm")];
    yield [`blk.${layer}.attn_q`, interleaveHeads(part("self_attn.q_proj"), headSize)];
    yield [`blk.${layer}.attn_k`, interleaveHeads(part("self_attn.k_proj"), headSize)];
    yield [`blk.${layer}.attn_v`, part("self_attn.v_proj")];
    yield [`blk.${layer}.attn_output`, part("self_attn.o_proj")];
    yield [`blk.${layer}.ffn_norm`, part("post_attention_layernorm")];
    yield [`blk.${layer}.ffn_gate`, gate];
    yield [`blk.${layer}.ffn_up`, up];
    yield [`blk.${layer}.ffn_down`, part("shared_mlp.output_linear")];
  }
}

/** The file is the length of a JSON index, that index, and the weights, which here are all bfloat16. */
function safetensorsReader(file) {
  const dataStart = 8 + Number(file.readBigUInt64LE());
  const index = JSON.parse(file.toString("utf8", 8, dataStart));
  return (name) => {
    const { shape, data_offsets: offsets } = index[`model.${name}.weight`];
    const [start, end] = offsets;
    const bfloats = new Uint16Array(file.buffer, file.byteOffset + dataStart + start, (end - start) / 2);
    // A bfloat16 is the upper half of a float32.
    const floats = new Uint32Array(bfloats.length);
    for (let i = 0; i < floats.length; i++) floats[i] = bfloats[i] << 16;
    return { shape, values: new Float32Array(floats.buffer) };
  };
}

function halves({ shape: [rows, columns], values }) {
  const middle = values.length / 2;
  return [values.subarray(0, middle), values.subarray(middle)].map((half) => ({
    shape: [rows / 2, columns],
    values: half,
  }));
}

/** Transformers' RoPE pairs a row with the one half a head further on; llama.cpp's pairs neighbours. */
function interleaveHeads({ shape, values }, headSize) {
  const [rows, columns] = shape;
  const moved = new Float32Array(values.length);
  for (let row = 0; row < rows; row++) {
    const inHead = row % headSize;
    const source = row - inHead + Math.floor(inHead / 2) + (inHead % 2) * (headSize / 2);
    moved.set(values.subarray(source * columns, (source + 1) * columns), row * columns);
  }
  return { shape, values: moved };
}
