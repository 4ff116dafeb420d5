import { clip } from "../../agent/clip.ts";
import { objectOf } from "../../agent/fields.ts";
import { isJsonObject, isTooDeep, type JsonSchema } from "../../agent/json.ts";
import { subschemasOf } from "../../agent/schema-nodes.ts";
import type { ToolDefinition } from "../../agent/tool.ts";

/** A string of a definition, and where it stands. */
export interface Text {
  path: string;
  text: string;
}

/** A schema within a tool's schema. References are not followed, so each is met once. */
export interface SchemaNode {
  path: string;
  schema: JsonSchema;
  parent?: SchemaNode;
  /** The keyword under which its parent holds it. */
  keyword?: string;
  /** Its name, if it is a property. */
  name?: string;
}

export type Parameter = SchemaNode & { name: string };

/** A tool, taken apart once for all the rules. */
export interface Subject {
  definition: ToolDefinition;
  /** As a model reads it, which a variant may have changed. */
  name: string;
  description: Text;
  /** Empty if the tool's own is no object, or too deep to read. */
  schema: JsonSchema;
  nodes: SchemaNode[];
  /** At every depth. */
  parameters: Parameter[];
  /** The descriptions of the tool and within its schema. */
  prose: Text[];
  /** Every string that a model is shown, keys and defaults included. */
  strings: Text[];
}

const MAX_STEP = 80;
/** One tool may be compared with every other, so only so much of its description is read each time. */
const MAX_SEARCHED = 4000;
const step = (path: string, key: string) => `${path}.${clip(key, MAX_STEP)}`;

export function subjectOf(definition: ToolDefinition): Subject {
  const name = definition.renamed ?? definition.name;
  const schema = isTooDeep(definition.inputSchema) ? {} : objectOf(definition.inputSchema);
  const description = { path: "description", text: definition.description };
  const nodes = collectNodes({ path: "inputSchema", schema }, []);
  return {
    definition,
    name,
    description,
    schema,
    nodes,
    parameters: nodes.filter((node): node is Parameter => node.name !== undefined),
    prose: [description, ...nodes.map(descriptionOf).filter(({ text }) => text)],
    strings: collectStrings(schema, "inputSchema", [{ path: "name", text: name }, description]),
  };
}

export function descriptionOf({ path, schema: { description } }: SchemaNode): Text {
  return { path: `${path}.description`, text: typeof description === "string" ? description : "" };
}

function collectNodes(parent: SchemaNode, nodes: SchemaNode[]): SchemaNode[] {
  nodes.push(parent);
  for (const { keyword, key, inner } of subschemasOf(parent.schema)) {
    const path = key === undefined ? step(parent.path, keyword) : step(step(parent.path, keyword), key);
    const name = keyword === "properties" ? key : undefined;
    collectNodes({ path, schema: objectOf(inner), parent, keyword, name }, nodes);
  }
  return nodes;
}

function collectStrings(value: unknown, path: string, strings: Text[]): Text[] {
  if (typeof value === "string") strings.push({ path, text: value });
  else if (typeof value === "object" && value !== null)
    for (const [key, inner] of Object.entries(value)) {
      if (isJsonObject(value)) strings.push({ path, text: key });
      collectStrings(inner, step(path, key), strings);
    }
  return strings;
}

/** False for a property that is only named in a condition on the arguments. */
export function isOffered({ parent }: Parameter): boolean {
  return !/^(?:if|then|else|not|dependentSchemas)$/.test(parent?.keyword ?? "");
}

/** Whether either description names the other tool, as one does that says when to use which. */
export function namesTheOther(a: Subject, b: Subject): boolean {
  const names = ({ description }: Subject, { name }: Subject) =>
    description.text
      .slice(0, MAX_SEARCHED)
      .match(/[\w-]+(?:\.[\w-]+)*/g)
      ?.includes(name) ?? false;
  return a.name !== b.name && a.description.text !== b.description.text && (names(a, b) || names(b, a));
}
