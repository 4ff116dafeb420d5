import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseSync, Visitor } from "vite";
import { patternOf } from "../ui/i18n/catalogue.ts";

export interface Sentence {
  tag: "t" | "say";
  pattern: string;
  file: string;
}

export interface SourceFile {
  sentences: Sentence[];
  /** Whether it shows sentences that arrive in English. */
  translates: boolean;
  /** The source files that are loaded with it. */
  imports: string[];
  /** Those that it loads later, and where in its text it does. */
  lazyImports: { file: string; start: number; end: number }[];
}

const SOURCE = /\.tsx?$/;

export function readSource(file: string, text = readFileSync(file, "utf8")): SourceFile {
  const source: SourceFile = { sentences: [], translates: false, imports: [], lazyImports: [] };
  const ownFile = (path: unknown) =>
    typeof path === "string" && SOURCE.test(path) ? [join(dirname(file), path)] : [];
  new Visitor({
    TaggedTemplateExpression({ tag, quasi }) {
      if (tag.type !== "Identifier" || (tag.name !== "t" && tag.name !== "say")) return;
      const pattern = patternOf(quasi.quasis.map(({ value }) => value.cooked ?? ""));
      source.sentences.push({ tag: tag.name, pattern, file });
    },
    ImportDeclaration({ source: from, importKind, specifiers }) {
      if (importKind !== "type") source.imports.push(...ownFile(from.value));
      source.translates ||= specifiers.some(({ local }) => local.name === "translate");
    },
    ExportNamedDeclaration({ source: from, exportKind }) {
      if (exportKind !== "type") source.imports.push(...ownFile(from?.value));
    },
    ImportExpression({ source: from, start, end }) {
      if (from.type === "Literal")
        source.lazyImports.push(...ownFile(from.value).map((file) => ({ file, start, end })));
    },
  }).visit(parseSync(file, text).program);
  return source;
}

export function sourceFiles(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => SOURCE.test(name))
    .map((name) => join(folder, name));
}
