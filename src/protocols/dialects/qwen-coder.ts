import { parseValues, type Dialect } from "./dialect.ts";

/** `<function=name><parameter=key>…</parameter></function>`: Qwen3-Coder and Qwen 3.5. */
export const qwenCoder: Dialect = {
  name: "qwen-coder",
  wrapper: /^tool_call$/,
  open: /^<function="?([^">]+)"?>$/,
  first: /</,
  parse: (body, name, closed) => ({
    name,
    ...parseValues(body, /<parameter="?([^"<>]+)"?>/, /<\/parameter>/, closed),
  }),
};
