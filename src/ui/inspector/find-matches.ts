export interface Passage {
  label: string;
  text: string;
}

export interface Excerpt {
  label: string;
  before: string;
  marked: string;
  after: string;
}

const CONTEXT = 60;
const MOST_EXCERPTS = 100;

/** Counts every occurrence of the query in any case, and quotes the first hundred. */
export function findMatches(
  passages: readonly Passage[],
  query: string,
): { count: number; excerpts: Excerpt[] } {
  // Lower-casing both would shift positions, as some letters grow.
  const pattern = new RegExp(query.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "giu");
  const excerpts: Excerpt[] = [];
  let count = 0;
  for (const { label, text } of query ? passages : []) {
    for (const { 0: marked, index } of text.matchAll(pattern)) {
      if (++count > MOST_EXCERPTS) continue;
      const [start, end] = [Math.max(0, index - CONTEXT), index + marked.length];
      const before = (start > 0 ? "…" : "") + text.slice(start, index).replace(/^[\uDC00-\uDFFF]/, "");
      const after =
        text.slice(end, end + CONTEXT).replace(/[\uD800-\uDBFF]$/, "") +
        (end + CONTEXT < text.length ? "…" : "");
      excerpts.push({ label, before, marked, after });
    }
  }
  return { count, excerpts };
}
