/** A byte-level vocabulary that both engines can load. Letters merge in pairs, so prompts stay short. */

export const CONTROL_TOKENS = ["<|endoftext|>", "<|im_start|>", "<|im_end|>"];
export const END_OF_TURN = 2;
/** Single tokens in Qwen's vocabulary too, but written out like any text. */
export const TAG_TOKENS = ["<think>", "</think>", "<tool_call>", "</tool_call>"];

/** Byte-level BPE spells each unprintable byte with a character from U+0100 on. */
export const BYTE_SPELLINGS: string[] = [];
for (let byte = 0, unprintable = 0; byte < 256; byte++) {
  const isPrintable = (byte > 32 && byte < 127) || (byte > 160 && byte !== 173);
  BYTE_SPELLINGS.push(String.fromCharCode(isPrintable ? byte : 256 + unprintable++));
}

export function spell(text: string): string {
  return Array.from(Buffer.from(text), (byte) => BYTE_SPELLINGS[byte]).join("");
}

const LETTERS = "etaoinshrdlcumwfgypbvk".split("");
export const MERGES = [spell(" "), ...LETTERS].flatMap((first) =>
  LETTERS.map((second) => `${first} ${second}`),
);
export const TOKENS = [
  ...CONTROL_TOKENS,
  ...TAG_TOKENS,
  ...BYTE_SPELLINGS,
  ...MERGES.map((merge) => merge.replace(" ", "")),
];

export function tokenizerJson() {
  const byteLevel = { type: "ByteLevel", add_prefix_space: false, trim_offsets: false, use_regex: true };
  const added = [...CONTROL_TOKENS, ...TAG_TOKENS].map((content, id) => ({
    id,
    content,
    special: CONTROL_TOKENS.includes(content),
    single_word: false,
    lstrip: false,
    rstrip: false,
    normalized: false,
  }));
  const vocab = Object.fromEntries(TOKENS.map((token, id) => [token, id]));
  return {
    version: "1.0",
    added_tokens: added,
    pre_tokenizer: byteLevel,
    decoder: byteLevel,
    model: { type: "BPE", vocab, merges: MERGES },
  };
}
