const LINE = /^([\w!#$%&'*+.^`|~-]+)\s*:([\t\x20-\x7e]*)$/;

/** Reads a `Name: value` a line. A bad line is given by its number, since its text may be a credential. */
export function readHeaderLines(text: string): { headers: Record<string, string> } | { badLine: number } {
  const entries: [string, string][] = [];
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    if (line.trim() === "") continue;
    const [, name, value = ""] = LINE.exec(line.trim()) ?? [];
    if (name === undefined) return { badLine: index + 1 };
    entries.push([name, value.trim()]);
  }
  return { headers: Object.fromEntries(entries) };
}

export function writeHeaderLines(headers: Record<string, string>): string {
  return Object.entries(headers)
    .map(([name, value]) => `${name}: ${value}`)
    .join("\n");
}
