import { stripVTControlCharacters } from "node:util";

/** Text from a model, a server or a file, as one line that cannot steer the terminal. */
export function plainLine(text: string): string {
  return stripVTControlCharacters(text).replace(/[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]+/gu, " ");
}

/** One line on stderr. */
export function tell(text: string): void {
  process.stderr.write(`${plainLine(text)}\n`);
}

/** The same for a message of several lines, such as one that quotes a server's stderr. */
export function tellLines(text: string): void {
  for (const line of text.split(/\r?\n/)) tell(line);
}
