import { contentId } from "./content-id.ts";
import { cutBody, isFreshStart, MAX_TEXT } from "./cut-body.ts";
import { imageId } from "./image-id.ts";

interface Leaf {
  id: string;
  text: string;
}

/** A body is forgotten once a later one has taken its place, or after this many others, */
const MOST_BODIES = 8;
/** or when those before the latest have more characters than this. */
const MOST_CHARACTERS = 8e6;

/** The leaves of the latest bodies, the newest first. A request mostly goes on from one of them. */
let recent: Leaf[][] = [];

/** A body's pieces of text, in order. What it repeats of a recent body is only compared, not cut and hashed again. */
export function leavesOf(body: string): Leaf[] {
  let [earlier, leaves]: [Leaf[], Leaf[]] = [[], []];
  for (const candidate of recent) {
    const shared = sharedLeaves(candidate, body);
    if (shared.length > leaves.length || earlier.length === 0) [earlier, leaves] = [candidate, shared];
  }
  // The last cuts of the shared start may depend on what follows it.
  const kept = leaves.findLastIndex(({ text }, at) => at < leaves.length - 2 && isFreshStart(text));
  leaves.length = Math.max(0, kept);

  const knownIds = new Map(earlier.slice(leaves.length).map(({ id, text }) => [text, id]));
  let repeated = lengthOf(leaves);
  for (const text of cutBody(body.slice(repeated))) {
    const known = knownIds.get(text);
    if (known) repeated += text.length;
    leaves.push({ id: known ?? idOf(text, leaves), text });
  }
  remember(leaves, repeated > lengthOf(earlier) / 2 ? earlier : undefined);
  return leaves;
}

/** Two images can be made to have one quick id. The later one then gets the slow id, or the record would show the other. */
function idOf(text: string, before: Leaf[]): string {
  if (text.length > 2 * MAX_TEXT) {
    const id = imageId(text);
    const isRival = (leaf: Leaf) => leaf.id === id && leaf.text !== text;
    if (![before, ...recent].some((leaves) => leaves.some(isRival))) return id;
  }
  return contentId(`t${text}`);
}

/** Their texts are the new body's, since a slice keeps the whole of its string in memory. */
function sharedLeaves(earlier: readonly Leaf[], body: string): Leaf[] {
  const shared: Leaf[] = [];
  let end = 0;
  for (const leaf of earlier) {
    const text = body.slice(end, (end += leaf.text.length));
    if (text !== leaf.text) break;
    shared.push({ id: leaf.id, text });
  }
  return shared;
}

function remember(leaves: Leaf[], outdated: Leaf[] | undefined): void {
  let room = MOST_CHARACTERS;
  const others = recent.map((other) => (other !== outdated && (room -= lengthOf(other)) >= 0 ? other : []));
  recent = [leaves, ...others].slice(0, MOST_BODIES);
}

function lengthOf(leaves: readonly Leaf[]): number {
  return leaves.reduce((sum, { text }) => sum + text.length, 0);
}
