/** For comparing texts that may have been laid out or wrapped differently. */
export function unspaced(text: string): string {
  return text.replace(/\s+/g, "");
}

/** Text copied from a web page has no-break spaces. The result is as long, so its offsets hold for the original. */
export function withPlainSpaces(text: string): string {
  return text.replaceAll("\u00a0", " ");
}
