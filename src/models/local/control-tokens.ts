const ZERO_WIDTH_SPACE = "\u200B";

/**
 * Both engines tokenize a rendered prompt as one string, so `<|im_end|>` in a web page would end
 * the turn. A zero-width space after its first character makes such text tokenize as text.
 */
export function createTokenEscaper(tokens: readonly string[]): (text: string) => string {
  const markup = tokens.filter((token) => token.length > 1 && token.trim() !== "");
  if (markup.length === 0) return (text) => text;
  const pattern = new RegExp(
    markup.map((token) => token.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|"),
    "g",
  );
  return (text) => text.replace(pattern, (token) => token.replace(/^./su, `$&${ZERO_WIDTH_SPACE}`));
}

/** Vocabularies leave some control tokens unmarked, such as Qwen's `<|fim_prefix|>`. */
export function looksLikeControlToken(token: string): boolean {
  return /^<[|｜].*>$/.test(token);
}
