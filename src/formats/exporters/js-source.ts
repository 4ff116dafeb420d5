import { isJsonObject } from "../../agent/json.ts";

const WIDTH = 100;
const PLAIN_KEY = /^[A-Za-z_$][\w$]*$/;
/** Line separators and invisible characters, which would make code read otherwise than it runs. */
const UNSEEN = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;
const LINE_END = /\r\n|[\n\r\u2028\u2029]/;

/** An expression that the exporter wrote. Every other value is written as data. */
export class Code {
  readonly write: (indent: string) => string;

  constructor(write: (indent: string) => string) {
    this.write = write;
  }
}

/** A template whose values are written with `literal`, so that no text can become code. */
export function js(parts: TemplateStringsArray, ...values: unknown[]): Code {
  return new Code((indent) => String.raw({ raw: parts }, ...values.map((value) => literal(value, indent))));
}

/** Of a name that the exporter chose. Anything but letters, digits and underscores becomes an underscore. */
export function identifier(name: string): Code {
  return new Code(() => name.replace(/\W/g, "_").replace(/^\d/, "_$&"));
}

/** JSON data as JavaScript, on one line where it fits. Properties that are `undefined` are left out. */
export function literal(value: unknown, indent = ""): string {
  if (value instanceof Code) return value.write(indent);
  const inner = `${indent}  `;
  const list = (open: string, items: string[], close: string, gap: string) => {
    const line = items.length === 0 ? open + close : open + gap + items.join(", ") + gap + close;
    if (inner.length + line.length <= WIDTH && !line.includes("\n")) return line;
    return `${open}\n${items.map((item) => `${inner}${item},\n`).join("")}${indent}${close}`;
  };
  if (Array.isArray(value))
    return list(
      "[",
      value.map((item) => literal(item, inner)),
      "]",
      "",
    );
  if (!isJsonObject(value)) return escapeUnseen(JSON.stringify(value));
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  return list(
    "{",
    entries.map(([key, item]) => `${keyOf(key)}: ${literal(item, inner)}`),
    "}",
    " ",
  );
}

export function comment(text: string, indent = ""): string {
  const lines = text.replaceAll("\t", "  ").split(LINE_END);
  return lines.map((line) => `// ${escapeUnseen(line)}`.trimEnd()).join(`\n${indent}`);
}

function keyOf(key: string): string {
  // Written plainly or in quotes, it would set the object's prototype.
  if (key === "__proto__") return '["__proto__"]';
  return PLAIN_KEY.test(key) ? key : literal(key);
}

function escapeUnseen(text: string): string {
  return text.replace(UNSEEN, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}
