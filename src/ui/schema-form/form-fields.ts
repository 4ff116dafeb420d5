import type { JsonObject, JsonSchema } from "../../agent/json.ts";
import { isJsonObject, parseJson, pointedAt } from "../../worker/client.ts";

export interface Choice {
  /** The value as JSON, so that 1 and "1" stay apart. */
  json: string;
  label: string;
}

export interface FormField {
  name: string;
  label: string;
  hint?: string;
  required: boolean;
  kind: "text" | "number" | "integer" | "choice" | "choices" | "json";
  choices: Choice[];
  /** The property's schema, with references and nullable unions resolved. */
  schema: JsonSchema;
}

/** What each control holds, by field name: text as typed, and JSON for everything else. */
export type Drafts = ReadonlyMap<string, string>;

export type FieldProblem = "missing" | "not-json" | "inexact" | "too-few" | "too-many";

/** References can form a cycle. */
const MAX_HOPS = 8;

/** A field per property. `undefined` when the schema names none and may still take some. */
export function fieldsOf(root: JsonSchema): FormField[] | undefined {
  const schema = resolve(root, root);
  const isComposed = ["anyOf", "oneOf", "allOf"].some((keyword) => keyword in schema);
  const properties = isJsonObject(schema.properties) ? Object.entries(schema.properties) : [];
  if (properties.length === 0 && (isComposed || schema.additionalProperties || schema.patternProperties))
    return undefined;
  const required = listOf(schema.required);
  return properties.map(([name, property]) => {
    const resolved = resolve(property, root);
    return {
      name,
      label: typeof resolved.title === "string" && resolved.title ? resolved.title : name,
      hint: typeof resolved.description === "string" ? resolved.description : undefined,
      required: required.includes(name),
      schema: resolved,
      ...controlOf(resolved, root),
    };
  });
}

/** The fields' defaults, as a value. */
export function defaultsOf(fields: FormField[]): JsonObject {
  const given = fields.filter(({ schema }) => schema.default !== undefined && schema.default !== null);
  return Object.fromEntries(given.map(({ name, schema }) => [name, schema.default]));
}

/** `undefined` when the controls could not hold this value without changing it. */
export function draftsOf(fields: FormField[], value: unknown): Drafts | undefined {
  if (!isJsonObject(value)) return undefined;
  const drafts = new Map<string, string>();
  for (const [name, member] of Object.entries(value)) {
    const field = fields.find((candidate) => candidate.name === name);
    if (!field || !fits(field, member)) return undefined;
    const indent = field.kind === "json" ? 2 : 0;
    drafts.set(name, field.kind === "text" ? String(member) : JSON.stringify(member, null, indent));
  }
  return drafts;
}

/** An empty field is left out, unless it is required and its schema lets it be empty. */
export function valueOf(
  fields: FormField[],
  drafts: Drafts,
): { value: JsonObject; problems: Map<string, FieldProblem> } {
  const entries: [string, unknown][] = [];
  const problems = new Map<string, FieldProblem>();
  for (const field of fields) {
    const { name, required } = field;
    const draft = drafts.get(name) ?? (required ? emptyDraft(field) : undefined);
    if (draft === undefined) {
      if (required) problems.set(name, "missing");
      continue;
    }
    const value = read(field, draft);
    const problem = problemOf(field, value);
    if (value !== undefined) entries.push([name, value]);
    if (problem) problems.set(name, problem);
  }
  return { value: Object.fromEntries(entries), problems };
}

export function limitOf({ schema }: FormField, keyword: string): number | undefined {
  const value = schema[keyword];
  return typeof value === "number" ? value : undefined;
}

function emptyDraft(field: FormField): string | undefined {
  if (field.kind === "choices") return "[]";
  const needsText = limitOf(field, "minLength") || field.schema.format;
  return field.kind === "text" && !needsText ? "" : undefined;
}

function read({ kind }: FormField, draft: string): unknown {
  if (kind === "text") return draft;
  return kind === "number" || kind === "integer" ? Number(draft) : parseJson(draft);
}

function problemOf(field: FormField, value: unknown): FieldProblem | undefined {
  if (value === undefined) return "not-json";
  // A long id would arrive with other last digits.
  if (field.kind === "integer" && Math.abs(Number(value)) > Number.MAX_SAFE_INTEGER) return "inexact";
  if (field.kind !== "choices" || !Array.isArray(value)) return undefined;
  if (value.length < (limitOf(field, "minItems") ?? 0)) return "too-few";
  return value.length > (limitOf(field, "maxItems") ?? Infinity) ? "too-many" : undefined;
}

function fits({ kind, choices }: FormField, value: unknown): boolean {
  const isChoice = (item: unknown) => choices.some(({ json }) => json === JSON.stringify(item));
  switch (kind) {
    case "text":
      return typeof value === "string";
    case "number":
    case "integer":
      return typeof value === "number";
    case "choice":
      return isChoice(value);
    case "choices":
      return Array.isArray(value) && value.every(isChoice);
    case "json":
      return true;
  }
}

function controlOf(schema: JsonSchema, root: JsonSchema): Pick<FormField, "kind" | "choices"> {
  const types = [schema.type].flat().filter((type) => type !== "null");
  const type = types.length === 1 ? types[0] : undefined;
  const choices = choicesOf(type === "boolean" ? { enum: [true, false], ...schema } : schema);
  if (choices.length > 0) return { kind: "choice", choices };
  const itemChoices = type === "array" ? choicesOf(resolve(schema.items, root)) : [];
  if (itemChoices.length > 0) return { kind: "choices", choices: itemChoices };
  if (type === "number" || type === "integer") return { kind: type, choices };
  return { kind: type === "string" ? "text" : "json", choices };
}

/** From `enum`, with MCP's older `enumNames`, or from a union of titled constants. */
function choicesOf(schema: JsonSchema): Choice[] {
  const choice = (value: unknown, title: unknown): Choice => {
    const json = JSON.stringify(value);
    return { json, label: [title, value].find((text) => typeof text === "string") ?? json };
  };
  if (Array.isArray(schema.enum))
    return schema.enum.map((value, index) => choice(value, listOf(schema.enumNames)[index]));
  const members = "const" in schema ? [schema] : listOf(schema.oneOf ?? schema.anyOf);
  const constants = members.filter(isJsonObject).filter((member) => "const" in member);
  if (constants.length < members.length) return [];
  return constants.map((member) => choice(member.const, member === schema ? undefined : member.title));
}

/** Follows local references, and sees through "this or null", which Python servers write for an optional. */
function resolve(schema: unknown, root: JsonSchema, hops = 0): JsonSchema {
  if (!isJsonObject(schema) || hops > MAX_HOPS) return {};
  const { $ref, anyOf, oneOf, allOf, ...own } = schema;
  const members = listOf(anyOf ?? oneOf ?? allOf).filter(
    (member) => !isJsonObject(member) || member.type !== "null",
  );
  const target =
    typeof $ref === "string" ? follow($ref, root) : members.length === 1 ? members[0] : undefined;
  if (target === undefined) return schema;
  // A shared definition's title names the type and not this property.
  const { title: _, ...shared } = resolve(target, root, hops + 1);
  return { ...shared, ...own };
}

function follow(reference: string, root: JsonSchema): unknown {
  return reference === "#" || reference.startsWith("#/") ? pointedAt(root, reference) : undefined;
}

function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}
