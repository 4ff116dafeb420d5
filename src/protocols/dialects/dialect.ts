/** A call as it was written, before its name and arguments are understood. */
export interface RawCall {
  dialect: string;
  name: string;
  /** JSON text, or text by parameter. */
  arguments: string | readonly RawValue[];
  /** The text between the call's outer tags. */
  body: string;
  /** The first two are forgiven unless Strict is on. */
  flaw?: "unclosed" | "mended" | "cut-off" | "unreadable";
}

export interface RawValue {
  name: string;
  text: string;
  /** Written as CDATA, so it is a string wherever the schema allows one. */
  quoted?: boolean;
}

/** A way of writing calls as text that some family of models was trained on. */
export interface Dialect {
  name: string;
  /** The name of a tag that may surround a group of calls. */
  wrapper?: RegExp;
  /** A call's opening tag. Its first group, if any, is the tool's name. */
  open: RegExp;
  /** The first character after the opening tag and any space. */
  first: RegExp;
  /** Gives nothing when the text is not a call after all. `closed`: the closing tag came. */
  parse(
    body: string,
    name: string,
    closed: boolean,
  ): Pick<RawCall, "name" | "arguments" | "flaw"> | undefined;
}

/** A one-line value is trimmed. A longer one loses only the line break next to each tag. */
export function trimValue(text: string): string {
  const trimmed = text.trim();
  return trimmed.includes("\n") ? text.replace(/^\r?\n/, "").replace(/\r?\n$/, "") : trimmed;
}

/** Reads values that each follow a match of `open`, whose one group is the parameter's name. */
export function parseValues(
  body: string,
  open: RegExp,
  close: RegExp,
  closed: boolean,
): Pick<RawCall, "arguments" | "flaw"> {
  const [before = "", ...pieces] = body.split(open);
  const values: RawValue[] = [];
  let endsInValue = false;
  for (let index = 0; index < pieces.length; index += 2) {
    const text = pieces[index + 1] ?? "";
    const end = text.search(close);
    endsInValue = end < 0;
    values.push({
      name: (pieces[index] ?? "").trim(),
      text: trimValue(endsInValue ? text : text.slice(0, end)),
    });
  }
  if (endsInValue && !closed) return { arguments: values, flaw: "cut-off" };
  return { arguments: values, ...(before.trim() && { flaw: "unreadable" }) };
}
