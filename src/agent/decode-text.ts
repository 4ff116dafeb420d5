import { FailureError } from "./failure.ts";
import { say } from "./say.ts";
import { unlessThrown } from "./unless-thrown.ts";

export interface DecodeOptions {
  /** A label of the Encoding Standard, such as `gbk`. A byte-order mark overrides it, and the default is UTF-8. */
  encoding?: string;
  /** Keeps a byte-order mark, as U+FEFF. */
  keepMark?: boolean;
  /** The bytes may end inside a character, as a log or a capped download does. */
  mayBeCut?: boolean;
  /** Gives U+FFFD for what is not valid, instead of throwing. */
  lossy?: boolean;
}

/** The one way from a file's bytes to text. It guesses nothing: what is not valid is refused as `invalid-encoding`. */
export function decodeText(bytes: Uint8Array, options: DecodeOptions = {}): string {
  const decoder = new TextDecoder(encodingOf(bytes, options.encoding), {
    fatal: !options.lossy,
    ignoreBOM: options.keepMark,
  });
  const text = unlessThrown(
    () => decoder.decode(bytes, { stream: true }) + (options.mayBeCut ? "" : decoder.decode()),
  );
  // No text holds NUL, but UTF-16 that is read as UTF-8 does. In a log it may be what a crash left.
  const isValid = text !== undefined && (options.lossy || options.mayBeCut || !text.includes("\0"));
  if (!isValid) throw invalidEncoding(decoder.encoding);
  return text;
}

/** The byte-order mark's, or else the named one, or else UTF-8. */
export function encodingOf([first, second, third]: Uint8Array, named = "utf-8"): string {
  if (first === 0xff && second === 0xfe) return "utf-16le";
  if (first === 0xfe && second === 0xff) return "utf-16be";
  return first === 0xef && second === 0xbb && third === 0xbf ? "utf-8" : named;
}

/** What a content type or a meta tag declares, if that is an encoding. */
export function declaredEncoding(declaration: string): string | undefined {
  const label = /charset=["']?([\w-]+)/i.exec(declaration)?.[1];
  return label && unlessThrown(() => checkEncoding(label));
}

/** Throws unless the label names an encoding. */
export function checkEncoding(label: string): string {
  try {
    return new TextDecoder(label).encoding;
  } catch {
    throw new FailureError({
      code: "unknown-encoding",
      message: say`There is no encoding called “${label}”.`,
      remedy: say`Use a name such as utf-8, utf-16le, gbk, big5, shift_jis or windows-1252.`,
    });
  }
}

export function invalidEncoding(encoding = "utf-8"): FailureError {
  return new FailureError({
    code: "invalid-encoding",
    message: say`The file is not valid ${encoding.toUpperCase()} text.`,
    remedy: say`Name the encoding that it was saved in, or save it as UTF-8.`,
  });
}
