import { BASE64, mayBeImage, MIN_IMAGE } from "./shared-images.ts";

/** Where a message begins or a list ends: the places at which one request differs from the next. */
const SEAM = /,\s*\{\s*"role"|(?<=\})\s*\]\s*(?:,\s*"|\}\s*$)/g;
/** What stands before an image's data in each API. */
const IMAGE_START = /;base64,|"(?:data|bytes)": ?"/g;
const MIN_TEXT = 32;
const MIN_HASHED = 256;
/** Only an image's data is much longer. */
export const MAX_TEXT = 16_384;

/**
 * Cuts a body at places that follow from the content alone. An image's data is one text, so that it can be stored as
 * a reference to the message that has it.
 */
export function cutBody(body: string): string[] {
  const texts: string[][] = [];
  let done = 0;
  for (IMAGE_START.lastIndex = 0; IMAGE_START.test(body);) {
    const start = (BASE64.lastIndex = IMAGE_START.lastIndex);
    const end = BASE64.test(body) ? BASE64.lastIndex : start;
    if (end - start < MIN_IMAGE) continue;
    texts.push(cutText(body.slice(done, start)), [body.slice(start, end)]);
    done = IMAGE_START.lastIndex = end;
  }
  return [...texts, cutText(body.slice(done))].flat();
}

function cutText(body: string): string[] {
  const texts: string[] = [];
  let start = 0;
  const cutUpTo = (end: number) => {
    do texts.push(body.slice(start, (start = nextCut(body, start, end))));
    while (start < end);
  };
  for (const { index } of body.matchAll(SEAM)) if (index - start >= MIN_TEXT) cutUpTo(index);
  cutUpTo(body.length);
  return texts;
}

/** A rolling hash of the last 32 characters picks a cut about every 2,000, for text that has no seams. */
function nextCut(body: string, start: number, end: number): number {
  let hash = 0;
  for (let at = start; at < end; at++) {
    const unit = body.charCodeAt(at);
    const length = at - start;
    const due = length >= MAX_TEXT || (length >= MIN_HASHED && Math.imul(hash, 0x9e3779b1) >>> 21 === 1);
    const insidePair = (unit & 0xfc00) === 0xdc00;
    if (due && !insidePair) return at;
    hash = ((hash << 1) + Math.imul(unit, 0x85ebca6b)) | 0;
  }
  return end;
}

/**
 * Whether cutting may begin anew at a text that `cutBody` gave, and come to the same cuts. It may not near the start
 * of an image or just before a seam, where what precedes matters.
 */
export function isFreshStart(text: string): boolean {
  return text.length >= MIN_TEXT && !mayBeImage(text);
}
