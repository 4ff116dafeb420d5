import { parseValues, type Dialect } from "./dialect.ts";

/** `<invoke name="…"><parameter name="…">…</parameter></invoke>`: Claude and MiniMax. */
export const invoke: Dialect = {
  name: "invoke",
  wrapper: /^(\w+:)?(function_calls|tool_calls?)$/,
  open: /^<(?:\w+:)?invoke name=["']([^"']+)["'] ?\/?>$/,
  first: /</,
  parse: (body, name, closed) => ({
    name,
    ...parseValues(body, /<(?:\w+:)?parameter name=["']([^"'<>]+)["'][^<>]*>/, /(?:\w+:)?parameter/, closed),
  }),
};
