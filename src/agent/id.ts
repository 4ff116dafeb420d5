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

/** FNV-1a, as seven letters or digits. It is quick, and no defence against a forger. */
export function shortHash(text: string): string {
  let sum = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) sum = Math.imul(sum ^ text.charCodeAt(index), 0x01000193);
  return (sum >>> 0).toString(36).padStart(7, "0");
}
