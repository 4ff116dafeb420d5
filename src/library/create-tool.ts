import { FailureError } from "../agent/failure.ts";
import { isJsonObject, type JsonObject, type JsonSchema } from "../agent/json.ts";
import type { Tool, ToolContext } from "../agent/tool.ts";

type Validation<Value> =
  | { value: Value; issues?: undefined }
  | { issues: readonly { message: string; path?: readonly (PropertyKey | { key: PropertyKey })[] }[] };

/** The part of Standard Schema that is used here. Zod has it from 4.2 on, and so do other libraries. */
export interface TypedSchema<Input> {
  "~standard": {
    validate(value: unknown): Validation<Input> | Promise<Validation<Input>>;
    jsonSchema?: { input(options: { target: "draft-2020-12" }): JsonSchema };
  };
}

export interface ToolConfig<Input> extends Omit<Tool, "description" | "inputSchema" | "execute"> {
  description?: string;
  /** Without one, the tool takes no arguments. */
  inputSchema?: TypedSchema<Input> | (JsonSchema & { "~standard"?: undefined });
  execute(input: Input, context: ToolContext): unknown;
}

/** Throws if the tool has no name or no `execute`, or if its schema cannot be written as JSON Schema. */
export function createTool<Input = JsonObject>(config: ToolConfig<Input>): Tool {
  const { name, description = "", inputSchema = { type: "object", properties: {} } } = config;
  if (
    typeof name !== "string" ||
    !name ||
    typeof config.execute !== "function" ||
    !isJsonObject(inputSchema)
  ) {
    throw new FailureError({
      code: "invalid-tool",
      message: `The tool "${String(name)}" is incomplete.`,
      remedy: "Give it a name, an execute function, and an object as its input schema.",
    });
  }
  const typed = inputSchema["~standard"];
  return {
    ...config,
    description,
    inputSchema: typed ? jsonSchemaOf(name, typed) : (inputSchema as JsonSchema),
    // The loop has checked the input against the JSON Schema, which is what `Input` describes.
    execute: async (input, context) =>
      config.execute(typed ? await parse(typed, input) : (input as Input), context),
  };
}

function jsonSchemaOf(toolName: string, { jsonSchema }: TypedSchema<unknown>["~standard"]): JsonSchema {
  const refuse = (detail?: string) =>
    new FailureError({
      code: "invalid-tool",
      message: `The input schema of the tool "${toolName}" cannot be written as JSON Schema.`,
      remedy: "Use zod 4.2 or later with types that JSON has, or pass a JSON Schema.",
      detail,
    });
  if (!jsonSchema) throw refuse();
  try {
    // The copy sheds the hidden `~standard` that zod puts on its result.
    return { ...jsonSchema.input({ target: "draft-2020-12" }) };
  } catch (thrown) {
    throw refuse(String(thrown));
  }
}

/** Applies what JSON Schema cannot say: defaults, refinements and transforms. */
async function parse<Input>(schema: TypedSchema<Input>["~standard"], input: unknown): Promise<Input> {
  const validation = await schema.validate(input);
  if (!validation.issues) return validation.value;
  const problems = validation.issues.map(({ path = [], message }) => {
    const name = path.map((step) => String(typeof step === "object" ? step.key : step)).join(".");
    return name ? `The parameter "${name}" is not valid: ${message}` : message;
  });
  throw new Error(problems.join("\n"));
}
