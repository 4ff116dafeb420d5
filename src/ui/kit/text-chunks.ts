const CHUNK_LENGTH = 4000;

/** Cuts text at line ends where it can. Appending to the text changes only the last chunks. */
export function chunksOf(text: string): string[] {
  const chunks: string[] = [];
  let start = 0;
  while (text.length - start > CHUNK_LENGTH) {
    const window = text.slice(start, start + CHUNK_LENGTH);
    const length = window.lastIndexOf("\n") + 1 || breakIn(window);
    chunks.push(window.slice(0, length));
    start += length;
  }
  return [...chunks, text.slice(start)];
}

/** Where to cut a line that is too long: after a space or a full stop, and never inside a character. */
export function breakIn(line: string): number {
  const gap = Math.max(line.lastIndexOf(" "), line.lastIndexOf("。")) + 1;
  if (gap > line.length / 2) return gap;
  return /[\uD800-\uDBFF]$/.test(line) ? line.length - 1 : line.length;
}
