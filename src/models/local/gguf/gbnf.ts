import { isJsonObject, type JsonSchema } from "../../../agent/json.ts";
import type { CallGrammar } from "../../../agent/model.ts";
import { type CallConstraint, taggedValueOf } from "../call-constraint.ts";

/** Whitespace is bounded, because a small model that may write it for ever sometimes does. */
const SHARED_RULES = String.raw`
space ::= [ \n\t]{0,12}
string ::= "\"" ([^"\\\x00-\x1F] | "\\" (["\\/bfnrt] | "u" [0-9a-fA-F]{4}))* "\""
integer ::= "-"? ("0" | [1-9] [0-9]{0,17})
number ::= integer ("." [0-9]{1,17})? ([eE] [-+]? [0-9]{1,3})?
boolean ::= "true" | "false"
null ::= "null"
array ::= "[" space (value ("," space value)* space)? "]"
object ::= "{" space (string ":" space value ("," space string ":" space value)* space)? "}"
value ::= object | array | string | number | boolean | null`;

const TYPES = new Set<unknown>(["string", "integer", "number", "boolean", "null", "array", "object"]);

type Define = (body: string) => string;

/**
 * A constraint in llama.cpp's grammar notation. It holds names, keys, types and enums; any other
 * keyword admits every value of the type, and is left to the validation that follows.
 */
export function toGbnf({ grammar, required, single }: CallConstraint, thinksFirst: boolean): string {
  const rules: string[] = [];
  const define: Define = (body) => `r${rules.push(`r${rules.length} ::= ${body}`) - 1}`;
  const calls = grammar.calls.map(({ begin, body, end }) => ({
    begin,
    rest: define(`${bodyRule(body)} ${literal(end)}${single ? "" : " reply"}`),
  }));
  const callsAfter = (written: string) =>
    either(
      calls
        .filter(({ begin }) => begin.startsWith(written))
        .map(({ begin, rest }) => `${literal(begin.slice(written.length))} ${rest}`),
    );
  const triggers = grammar.triggers.filter((trigger) => calls.some(({ begin }) => begin.startsWith(trigger)));
  const reply = required ? callsAfter("") : textUntil(triggers, callsAfter, true, rules);
  const thought = thinksFirst ? `${textUntil(["</think>"], () => "space", false, rules)} ` : "";
  return [`root ::= ${thought}reply`, `reply ::= ${reply}`, ...rules].join("\n") + SHARED_RULES;

  function bodyRule(body: CallGrammar["calls"][number]["body"]): string {
    if (body.kind === "json") return jsonRule(body.schema, define);
    const parameters = body.parameters.map(({ name, schema, required: isRequired }) => {
      const value = taggedValueOf(schema);
      const close = `</${name}>`;
      const written =
        value.kind === "text"
          ? textUntil([close], () => '""', false, rules)
          : `${value.kind === "json" ? `space ${jsonRule(schema, define)} space` : either(value.choices.map(literal))} ${literal(close)}`;
      return `(${literal(`<${name}>`)} ${written} space)${isRequired ? "" : "?"}`;
    });
    return ["space", ...parameters].join(" ");
  }
}

/** Matches any text up to a marker, the marker, then `after(marker)`. Each prefix of a marker gets a rule. */
function textUntil(
  markers: string[],
  after: (marker: string) => string,
  mayEnd: boolean,
  rules: string[],
): string {
  const prefixes = new Set([""]);
  for (const marker of markers) {
    let prefix = "";
    for (const character of marker) prefixes.add((prefix += character));
  }
  const names = new Map([...prefixes].map((prefix, at) => [prefix, `r${rules.length + at}`]));
  const nextOf = (prefix: string) =>
    markers
      .filter((marker) => marker.startsWith(prefix))
      .flatMap((marker) => Array.from(marker.slice(prefix.length))[0] ?? []);
  for (const [prefix, name] of names) {
    if (markers.includes(prefix)) {
      rules.push(`${name} ::= ${after(prefix)}`);
      continue;
    }
    const characters = [...new Set([...nextOf(prefix), ...nextOf("")])];
    const steps = characters.map((next) => `${literal(next)} ${names.get(prefix + next) ?? names.get(next)}`);
    const other = `[^${characters.map(escape).join("")}] ${names.get("")}`;
    rules.push(`${name} ::= ${either([...steps, other])}${mayEnd ? "?" : ""}`);
  }
  return names.get("") ?? "";
}

function jsonRule(schema: unknown, define: Define): string {
  if (!isJsonObject(schema)) return "value";
  const choices: unknown = "const" in schema ? [schema.const] : schema.enum;
  if (Array.isArray(choices) && choices.length > 0 && !choices.some((choice) => choice instanceof Object)) {
    return either(choices.map((choice) => literal(JSON.stringify(choice))));
  }
  if (schema.type === "object" && isJsonObject(schema.properties) && !schema.additionalProperties) {
    return objectRule(schema.properties, schema, define);
  }
  if (schema.type === "array" && isJsonObject(schema.items) && !schema.prefixItems) {
    const item = jsonRule(schema.items, define);
    return define(`"[" space (${item} ("," space ${item})* space)? "]"`);
  }
  return TYPES.has(schema.type) ? String(schema.type) : "value";
}

/** Keys stand in the schema's order. Built from the last, because a comma depends on what came before. */
function objectRule(properties: JsonSchema, schema: JsonSchema, define: Define): string {
  const required: unknown[] = Array.isArray(schema.required) ? schema.required : [];
  let fromStart = '""';
  let afterPair = '""';
  for (const [key, value] of Object.entries(properties).reverse()) {
    const pair = define(`${literal(JSON.stringify(key))} ":" space ${jsonRule(value, define)}`);
    const optional = !required.includes(key);
    fromStart = define(`${pair} ${afterPair}${optional ? ` | ${fromStart}` : ""}`);
    afterPair = define(`("," space ${pair})${optional ? "?" : ""} ${afterPair}`);
  }
  return define(`"{" space ${fromStart} space "}"`);
}

function either(alternatives: string[]): string {
  return `(${alternatives.join(" | ")})`;
}

function literal(text: string): string {
  return `"${text.replace(/["\\]|[^ -~]/gu, escape)}"`;
}

function escape(character: string): string {
  const code = (character.codePointAt(0) ?? 0).toString(16);
  return code.length <= 2 ? `\\x${code.padStart(2, "0")}` : `\\U${code.padStart(8, "0")}`;
}
