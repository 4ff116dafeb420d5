const ALPHABET = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

/** `crypto.randomUUID` is missing on plain-http pages, which people do use on a local network. */
export function newId(length = 14): string {
  const bytes = crypto.getRandomValues(new Uint8Array(length));
  return Array.from(bytes, (byte) => ALPHABET[byte % ALPHABET.length]).join("");
}

/** Nine letters or digits: the only form that Mistral accepts, and one that every provider does. */
export function newToolCallId(): string {
  return newId(9);
}
