import { onSettled } from "solid-js";
import { holdPlace } from "./hold-place.ts";

/** The name that the style sheet knows the marked words by. */
const HIGHLIGHT = "revealed";
const MOST_MARKED = 200;

/** Brings the element after it into sight and marks the words in it. */
export function RevealMark(props: { words: string[] }) {
  let anchor!: HTMLSpanElement;

  onSettled(() => {
    const target = anchor.nextElementSibling;
    if (!(target instanceof HTMLElement)) return undefined;
    let ranges: Range[] = [];
    const mark = () => {
      ranges = rangesOf(props.words, target);
      // Older browsers have no highlights. They still show the message's frame.
      if ("highlights" in CSS) CSS.highlights.set(HIGHLIGHT, new Highlight(...ranges));
    };
    const bringIntoSight = (scroller: Element) => {
      target.scrollIntoView({ block: target.offsetHeight < scroller.clientHeight ? "center" : "start" });
      if (ranges[0]) scrollToRange(ranges[0], scroller);
    };

    const edits = new MutationObserver(mark);
    edits.observe(target, { subtree: true, childList: true, characterData: true });
    const release = holdPlace(target, bringIntoSight);
    mark();
    target.tabIndex = -1;
    target.focus({ preventScroll: true });

    return () => {
      edits.disconnect();
      release();
      if ("highlights" in CSS) CSS.highlights.delete(HIGHLIGHT);
    };
  });

  return <span ref={anchor} class="reveal-mark" hidden />;
}

function rangesOf(words: string[], root: Element): Range[] {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const ranges: Range[] = [];
  for (let node; words.length > 0 && ranges.length < MOST_MARKED && (node = walker.nextNode());) {
    const text = node.textContent ?? "";
    const lower = text.toLowerCase();
    if (lower.length !== text.length) continue;
    for (const word of words)
      for (
        let at = lower.indexOf(word);
        at >= 0 && ranges.length < MOST_MARKED;
        at = lower.indexOf(word, at + 1)
      ) {
        const range = new Range();
        range.setStart(node, at);
        range.setEnd(node, at + word.length);
        ranges.push(range);
      }
  }
  return ranges;
}

/** A long result scrolls by itself, inside the chat. */
function scrollToRange(range: Range, outermost: Element): void {
  for (
    let box = range.startContainer.parentElement;
    box && outermost.contains(box);
    box = box.parentElement
  ) {
    const [word, frame] = [range.getBoundingClientRect(), box.getBoundingClientRect()];
    const hidden = word.height > 0 && (word.top < frame.top || word.bottom > frame.bottom);
    if (hidden) box.scrollTop += word.top - frame.top - frame.height / 2;
  }
}
