import { structuredPatch } from "diff";

export interface DiffRow {
  kind: "added" | "removed" | "same" | "gap";
  /** In the new file, or in the old one for a removed line. */
  line?: number;
  text: string;
}

/** A diff costs the square of this. Past it, the change is shown as a rewrite. */
const MAX_EDITS = 1000;

export function diffRows(before: string, after: string): DiffRow[] {
  const patch = structuredPatch("", "", before, after, "", "", { context: 3, maxEditLength: MAX_EDITS });
  if (!patch) return [...wholeFile(before, "removed"), ...wholeFile(after, "added")];
  return patch.hunks.flatMap((hunk, index) => {
    let { oldStart, newStart } = hunk;
    // A backslash starts the note about a missing final newline.
    const rows = hunk.lines
      .filter((marked) => !marked.startsWith("\\"))
      .map((marked): DiffRow => {
        const text = marked.slice(1);
        if (marked.startsWith("+")) return { kind: "added", line: newStart++, text };
        if (marked.startsWith("-")) return { kind: "removed", line: oldStart++, text };
        oldStart++;
        return { kind: "same", line: newStart++, text };
      });
    return index === 0 ? rows : [{ kind: "gap", text: "" }, ...rows];
  });
}

function wholeFile(text: string, kind: DiffRow["kind"]): DiffRow[] {
  const lines = text === "" ? [] : text.replace(/\n$/, "").split("\n");
  return lines.map((line, index) => ({ kind, line: index + 1, text: line }));
}
