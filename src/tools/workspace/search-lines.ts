export interface SearchJob {
  files: [path: string, text: string][];
  regex: string;
  /** A glob, matched against the end of a path. */
  filePattern?: string;
}

const MAX_MATCHES = 200;
const SHOWN_CHARACTERS = 240;

/** Matching lines as `path:line: text`. It may never return, so run it where it can be terminated. */
export function searchLines({ files, regex, filePattern }: SearchJob): string {
  const pattern = compile(regex);
  const wanted = globPattern(filePattern?.trim() || "*");
  const found: string[] = [];
  for (const [path, text] of files) {
    if (!wanted.test(path)) continue;
    for (const [index, line] of text.split(/\r?\n/).entries()) {
      const at = line.search(pattern);
      if (at < 0) continue;
      if (found.length === MAX_MATCHES)
        return `${found.join("\n")}\n[Only the first ${MAX_MATCHES} matches are shown.]`;
      found.push(`${path}:${index + 1}: ${excerpt(line, at)}`);
    }
  }
  return found.join("\n") || "No matches.";
}

/** Models write `(?i)` and `\p{…}` as other regex engines allow. */
function compile(regex: string): RegExp {
  const source = regex.replace(/^\(\?i\)/, "");
  return new RegExp(source, (source === regex ? "" : "i") + (/\\p\{/i.test(source) ? "u" : ""));
}

const GLOB_TOKENS: Record<string, string> = {
  "**/": "(?:.*/)?",
  "**": ".*",
  "*": "[^/]*",
  "?": "[^/]",
  "{": "(?:",
  ",": "|",
  "}": ")",
};

function globPattern(glob: string): RegExp {
  const source = glob.replace(/\*\*\/?|[*?{,}.+^$()|[\]\\]/g, (token) => GLOB_TOKENS[token] ?? `\\${token}`);
  return new RegExp(`(?:^|/)(?:${source})$`);
}

function excerpt(line: string, at: number): string {
  if (line.length <= SHOWN_CHARACTERS) return line;
  const start = Math.max(0, at - SHOWN_CHARACTERS / 4);
  const end = start + SHOWN_CHARACTERS;
  const whole = line.slice(start, end).replace(/^[\uDC00-\uDFFF]|[\uD800-\uDBFF]$/g, "");
  return `${start > 0 ? "…" : ""}${whole}${end < line.length ? "…" : ""}`;
}
