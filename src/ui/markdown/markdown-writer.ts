import { nextBlock, type Position } from "./next-block.ts";
import { type Drawn, erase, type Mount, patch } from "./patch.ts";
import { toTrees } from "./to-trees.ts";

/** Characters of source per sheet, the unit that the browser skips while it is off screen. */
const SHEET_LENGTH = 2500;

/** Draws a growing text into an element, a block per step. A finished block is never read again. */
export function createMarkdownWriter(root: HTMLElement, mount: Mount) {
  let text = "";
  let position: Position = { offset: 0 };
  let finished: Drawn[] = [];
  let tail: Drawn[] = [];
  let sheet: { element: HTMLElement; offset: number } | undefined;

  function clear(): void {
    root.replaceChildren();
    erase([...finished, ...tail]);
    [text, position, finished, tail, sheet] = ["", { offset: 0 }, [], [], undefined];
  }

  return {
    clear,

    setText(next: string): void {
      // Trimming the end, as happens when a reply is finished, leaves the finished blocks standing.
      const settled = text.slice(0, position.offset);
      if (next.slice(0, settled.length) !== settled && next !== settled.trimEnd()) clear();
      text = next;
    },

    /** Whether more steps are needed. */
    step(): boolean {
      const block = nextBlock(text, position);
      if (block && (!sheet || position.offset - sheet.offset > SHEET_LENGTH)) {
        sheet = { element: root.appendChild(document.createElement("div")), offset: position.offset };
      }
      if (sheet) tail = patch(sheet.element, tail, block ? toTrees(block) : [], mount);
      if (!block?.next) return false;
      finished.push(...tail);
      tail = [];
      position = block.next;
      return true;
    },
  };
}
