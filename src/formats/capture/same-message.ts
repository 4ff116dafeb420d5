import { unspaced } from "../../agent/spaces.ts";
import { contentId } from "../../wire/content-id.ts";
import type { CapturedMessage } from "./captured-message.ts";
import { CUT_MARK } from "./literal-builder.ts";

const ONLY_DETAILS = /^<environment_details>(?![^]*<\/environment_details>\s*\S)/;

/** What makes a message that message. Agents drop reasoning and renew their notes and environment details, so none of those counts. */
function traits({ role, texts, calls, results, images }: CapturedMessage): string[] {
  return [
    role,
    ...texts.filter((text) => !ONLY_DETAILS.test(text)),
    ...calls.flatMap(({ name, argumentsText }) => [name, argumentsText]),
    ...results.flatMap((result) => result.texts),
    ...images.map(({ data }) => data),
  ];
}

/** Spaces do not count: terminals and blog editors add them where they wrap a line. */
export function fingerprint(message: CapturedMessage): string {
  return contentId(unspaced(traits(message).join("\0")));
}

/** Whether two copies are of one message, although either may have had its texts cut short. */
export function isSameMessage(a: CapturedMessage, b: CapturedMessage): boolean {
  const [ours, theirs] = [traits(a), traits(b)];
  return ours.length === theirs.length && ours.every((text, at) => agree(text, theirs[at] ?? ""));
}

function agree(a: string, b: string): boolean {
  if (a === b) return true;
  const begins = (cut: string, other: string) => cut.endsWith(CUT_MARK) && other.startsWith(cut.slice(0, -1));
  const [x, y] = [unspaced(a), unspaced(b)];
  return x === y || begins(x, y) || begins(y, x);
}

/** Completes the cut texts of a message from another copy of it. */
export function fillCuts(message: CapturedMessage, copy: CapturedMessage): void {
  for (const [at, { texts }] of [message, ...message.results].entries()) {
    const others = (at === 0 ? copy : copy.results[at - 1])?.texts ?? [];
    for (const [index, text] of texts.entries()) {
      const other = others[index] ?? "";
      if (text.endsWith(CUT_MARK) && other.length >= text.length) texts[index] = other;
    }
  }
}
