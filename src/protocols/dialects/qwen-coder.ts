import { parseValues, type Dialect } from "./dialect.ts";

/** `<function=name><parameter=key>…</parameter></function>`: Qwen3-Coder and Qwen 3.5. Llama puts JSON inside. */
export const qwenCoder: Dialect = {
  name: "qwen-coder",
  wrapper: /^tool_call$/,
  open: /^<function="?([^">]+?)"? ?\/?>$/,
  first: /[<{]/,
  parse: (body, name, closed) => ({
    name,
    ...(body.trimStart().startsWith("{")
      ? { arguments: body }
      : parseValues(body, /<parameter="?([^"<>]+)"?>/, /parameter/, closed)),
  }),
};
