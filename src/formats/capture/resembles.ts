/** Enough of a text to tell it by. */
const SAMPLE = 4000;
/** Runs of characters and not words, so that it serves Chinese too. */
const RUN = 4;

/** Whether most of the shorter text is in the longer one, as when a date or a reminder is all that differs. */
export function resembles(a: string, b: string): boolean {
  if (a === b) return true;
  const [ours, theirs] = [runsIn(a), runsIn(b)];
  const shared = [...ours].filter((run) => theirs.has(run)).length;
  return shared > Math.min(ours.size, theirs.size) / 2;
}

function runsIn(text: string): Set<string> {
  const runs = new Set<string>();
  for (let end = Math.min(text.length, SAMPLE); end >= RUN; end--) runs.add(text.slice(end - RUN, end));
  return runs;
}
