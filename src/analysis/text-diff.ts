import { diffArrays } from "diff";

export type DiffLine = { kind: "same" | "added" | "removed"; text: string } | { kind: "gap"; lines: number };

export interface Run<Item> {
  kind: "same" | "added" | "removed";
  items: Item[];
}

const CONTEXT = 2;

/** Past this many edits the search would be quadratic, so the differing middle counts as replaced. */
const MAX_EDITS = 600;

/** Splits two lists into runs that are kept, added and removed. */
export function diffLists<Item>(before: Item[], after: Item[], key: (item: Item) => string): Run<Item>[] {
  const [old, next] = [before.map(key), after.map(key)];
  const shortest = Math.min(old.length, next.length);
  let head = 0;
  while (head < shortest && old[head] === next[head]) head++;
  let tail = 0;
  while (head + tail < shortest && old.at(-1 - tail) === next.at(-1 - tail)) tail++;
  const middle = (keys: string[]) => keys.slice(head, keys.length - tail);
  const edits = diffArrays(middle(old), middle(next), { maxEditLength: MAX_EDITS }) ?? [
    { removed: true, added: false, count: middle(old).length },
    { removed: false, added: true, count: middle(next).length },
  ];
  const kept = (count: number) => ({ removed: false, added: false, count });

  let [inOld, inNext] = [0, 0];
  const runs = [kept(head), ...edits, kept(tail)].map(({ added, removed, count }): Run<Item> => {
    const items = removed ? before.slice(inOld, inOld + count) : after.slice(inNext, inNext + count);
    if (!added) inOld += count;
    if (!removed) inNext += count;
    return { kind: added ? "added" : removed ? "removed" : "same", items };
  });
  return runs.filter((run) => run.items.length > 0);
}

/** A line diff with two lines of context around each change. */
export function diffText(before: string, after: string): DiffLine[] {
  const linesOf = (text: string) => (text ? text.split("\n") : []);
  const runs = diffLists(linesOf(before), linesOf(after), (line) => line);
  return runs.flatMap(({ kind, items }, i): DiffLine[] => {
    if (kind !== "same") return [{ kind, text: items.join("\n") }];
    const lead = i === 0 ? 0 : CONTEXT;
    const trail = i === runs.length - 1 ? 0 : CONTEXT;
    const hidden = items.length - lead - trail;
    if (hidden <= 1) return [{ kind, text: items.join("\n") }];
    const context = (lines: string[]) => (lines.length > 0 ? [{ kind, text: lines.join("\n") }] : []);
    return [
      ...context(items.slice(0, lead)),
      { kind: "gap", lines: hidden },
      ...context(items.slice(lead + hidden)),
    ];
  });
}
