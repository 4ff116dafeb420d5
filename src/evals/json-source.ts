import { findNodeAtLocation, parse, parseTree, type ParseError } from "jsonc-parser";
import * as v from "valibot";
import { decodeText } from "../agent/decode-text.ts";
import { FailureError } from "../agent/failure.ts";
import { parseJson } from "../agent/json.ts";
import { say } from "../agent/say.ts";
import { tokensOf } from "./json-records.ts";

export const MAX_SUITE_BYTES = 32 * 2 ** 20;
const MAX_SUITE_DEPTH = 64;
const LENIENT = { allowTrailingComma: true };

export type Path = (string | number)[];

export function badSuite(message: string, remedy: string): FailureError {
  return new FailureError({ code: "bad-suite", message, remedy });
}

export function checkSuiteSize(bytes: number): void {
  if (bytes <= MAX_SUITE_BYTES) return;
  throw new FailureError({
    code: "suite-too-large",
    message: say`The file is larger than ${MAX_SUITE_BYTES / 2 ** 20} MB.`,
    remedy: say`Split it into several suites.`,
  });
}

export function decodeSuiteFile(bytes: Uint8Array, encoding?: string): string {
  checkSuiteSize(bytes.length);
  return decodeText(bytes, { encoding });
}

/** A JSON value that can say on which line one of its fields is. Comments and trailing commas are allowed. */
export class JsonSource {
  readonly value: unknown;
  readonly #text: string;
  readonly #firstLine: number;

  constructor(text: string, firstLine = 1) {
    this.#text = text;
    this.#firstLine = firstLine;
    this.#checkDepth();
    this.value = parseJson(text) ?? this.#parseLeniently();
  }

  read<Schema extends v.GenericSchema>(schema: Schema): v.InferOutput<Schema> {
    const result = v.safeParse(schema, this.value, { abortEarly: true });
    if (result.success) return result.output;
    const [issue] = result.issues;
    throw this.errorAt(issue.path?.map(({ key }) => key as string | number) ?? [], problemOf(issue));
  }

  errorAt(path: Path, problem: string): FailureError {
    const root = parseTree(this.#text, [], LENIENT);
    // A missing field is reported where its parent starts.
    const nodes = path.map((_, index) => root && findNodeAtLocation(root, path.slice(0, index + 1)));
    const line = this.#lineAt((nodes.findLast(Boolean) ?? root)?.offset ?? 0);
    const field = path
      .map((key) => (typeof key === "number" ? `[${key}]` : `.${key}`))
      .join("")
      .replace(/^\./, "");
    return badSuite(
      field ? say`The field ${field} on line ${line} is wrong.` : say`The value on line ${line} is wrong.`,
      problem,
    );
  }

  #parseLeniently(): unknown {
    const errors: ParseError[] = [];
    const value: unknown = parse(this.#text, errors, LENIENT);
    if (!errors[0]) return value;
    throw badSuite(
      say`The text is not valid JSON on line ${this.#lineAt(errors[0].offset)}.`,
      say`Look for a missing comma, quote or bracket there or just before.`,
    );
  }

  /** Deep nesting would overflow the stack later. Tokens are counted, so brackets in comments are not. */
  #checkDepth(): void {
    let depth = 0;
    for (const { mark, start } of tokensOf(this.#text)) {
      if (mark === "[" || mark === "{") depth++;
      if ((mark === "]" || mark === "}") && depth > 0) depth--;
      if (depth <= MAX_SUITE_DEPTH) continue;
      throw badSuite(
        say`The value on line ${this.#lineAt(start)} is nested more than ${MAX_SUITE_DEPTH} levels deep.`,
        say`Flatten it.`,
      );
    }
  }

  #lineAt(offset: number): number {
    return this.#firstLine + this.#text.slice(0, offset).split(/\r\n?|\n/).length - 1;
  }
}

function problemOf({ type, expected, received, input }: v.BaseIssue<unknown>): string {
  if (expected === "never") return say`There is no such field: check its spelling, or remove it.`;
  if (input === undefined) return say`It is missing: add it.`;
  if (type === "non_empty") return say`It must not be empty.`;
  return say`It must be ${expected ?? "Object"}, but is ${received.slice(0, 60)}.`;
}
