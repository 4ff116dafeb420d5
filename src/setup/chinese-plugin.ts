import { readdirSync, readFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { normalizePath, type Plugin } from "vite";
import { type Entries, keyOf } from "../ui/i18n/catalogue.ts";
import { readSource, type Sentence, type SourceFile, sourceFiles } from "./marked-sentences.ts";

const SRC = join(import.meta.dirname, "..");
const FIRST_SCREEN = join(SRC, "ui/main.tsx");
const RUNTIME = normalizePath(join(SRC, "ui/i18n/index.ts"));
const TRANSLATIONS = join(SRC, "ui/i18n/zh");
const PREFIX = "chinese:";

/**
 * Cuts the Chinese text where the page's code is cut. `chinese:first` is the first screen's, `chinese:said`
 * has every `say` sentence, and each `import()` of a part of the page is made to bring that part's own.
 */
export function chineseText(): Plugin {
  const sources = new Map<string, SourceFile>();

  function loadedWith(file: string, found = new Map<string, SourceFile>()): Map<string, SourceFile> {
    const source = sources.get(file) ?? readSource(file);
    sources.set(file, source);
    found.set(file, source);
    for (const next of source.imports) if (!found.has(next)) loadedWith(next, found);
    return found;
  }

  /** What a part adds to the first screen. */
  function partAt(file: string): SourceFile[] {
    const first = loadedWith(FIRST_SCREEN);
    return [...loadedWith(file)].flatMap(([path, source]) => (first.has(path) ? [] : [source]));
  }

  function sentencesOf(name: string): Sentence[] {
    const within = (files: Iterable<SourceFile>) => [...files].flatMap(({ sentences }) => sentences);
    if (name === "first") return within(loadedWith(FIRST_SCREEN).values());
    if (name !== "said") return within(partAt(join(SRC, name)));
    return within(sourceFiles(SRC).map((file) => readSource(file))).filter(({ tag }) => tag === "say");
  }

  return {
    name: "chinese-text",
    enforce: "pre",
    watchChange: () => sources.clear(),
    resolveId: { filter: { id: /^chinese:/ }, handler: (id) => `\0${id}.js` },
    load: {
      // oxlint-disable-next-line no-control-regex -- The bundler's mark of a module that is no file.
      filter: { id: /^\0chinese:/ },
      handler(id) {
        const sentences = sentencesOf(id.slice(1 + PREFIX.length, -".js".length));
        const areas = readdirSync(TRANSLATIONS).map((name) => join(TRANSLATIONS, name));
        for (const file of [...areas, ...sentences.map(({ file }) => file)]) this.addWatchFile(file);
        return `export default ${JSON.stringify(entriesFor(sentences, areas))}`;
      },
    },
    transform: {
      filter: { id: `${normalizePath(SRC)}/ui/**/*.{ts,tsx}`, code: "import(" },
      handler(code, id) {
        const parts = readSource(resolve(id), code).lazyImports.flatMap((lazy) => {
          const part = partAt(lazy.file);
          const translates = part.some((source) => source.translates);
          return translates || part.some(({ sentences }) => sentences.length > 0)
            ? { ...lazy, translates }
            : [];
        });
        if (parts.length === 0) return undefined;
        for (const { file, start, end, translates } of parts.reverse()) {
          const text = `() => import("${PREFIX}${normalizePath(relative(SRC, file))}")`;
          const call = `withText(${code.slice(start, end)}, ${text}${translates ? ", true" : ""})`;
          code = code.slice(0, start) + call + code.slice(end);
        }
        return { code: `import { withText } from ${JSON.stringify(RUNTIME)}; ${code}`, map: null };
      },
    },
  };
}

/** The English is in the code already. It is repeated only where a finished sentence has to be matched against it. */
function entriesFor(sentences: Sentence[], areas: string[]): Entries {
  const chinese: Entries = Object.assign({}, ...areas.map((file) => JSON.parse(readFileSync(file, "utf8"))));
  return Object.fromEntries(
    sentences.flatMap(({ tag, pattern }) => {
      const key = tag === "say" && pattern.includes("{0}") ? pattern : keyOf(pattern);
      const translation = chinese[pattern];
      return translation === undefined ? [] : [[key, translation]];
    }),
  );
}
