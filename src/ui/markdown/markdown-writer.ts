import { createDormantWidgets } from "./dormant-widgets.ts";
import { nextBlock, type Position } from "./next-block.ts";
import { type Drawn, erase, type Mount, patch } from "./patch.ts";
import { toTrees } from "./to-trees.ts";

/** Characters of source per sheet, the unit that the browser skips while it is off screen. */
const SHEET_LENGTH = 2500;

interface Sheet {
  element: HTMLElement;
  offset: number;
  mount: Mount;
  /** Present if its widgets wait to be seen. */
  wake?(): void;
}

type WhenSeen = (element: Element, listener: () => void) => () => void;

/**
 * Draws a growing text into an element, a block per step. A finished block is never read again.
 * New sheets wait outside the document until `reveal`.
 */
export function createMarkdownWriter(root: HTMLElement, mount: Mount, whenSeen: WhenSeen) {
  let text = "";
  let position: Position = { offset: 0 };
  let finished: Drawn[] = [];
  let tail: Drawn[] = [];
  let sheet: Sheet | undefined;
  const waiting: Sheet[] = [];
  const lookouts: (() => void)[] = [];

  function clear(): void {
    root.replaceChildren();
    erase([...finished, ...tail]);
    for (const stop of lookouts.splice(0)) stop();
    waiting.length = 0;
    [text, position, finished, tail, sheet] = ["", { offset: 0 }, [], [], undefined];
  }

  /** Of sheets that come in bulk, most are never looked at. */
  function addSheet(): Sheet {
    const widgets = waiting.length > 0 ? createDormantWidgets(mount) : { mount };
    const added = { element: document.createElement("div"), offset: position.offset, ...widgets };
    waiting.push(added);
    return added;
  }

  return {
    clear,

    setText(next: string): void {
      // Trimming the end, as happens when a reply is finished, leaves the finished blocks standing.
      const settled = text.slice(0, position.offset);
      if (next.slice(0, settled.length) !== settled && next !== settled.trimEnd()) clear();
      text = next;
    },

    /** Gives the number of sheets that it added. */
    reveal(): number {
      for (const { element, wake } of waiting) {
        root.append(element);
        if (wake) lookouts.push(whenSeen(element, wake));
      }
      return waiting.splice(0).length;
    },

    /** Whether more steps are needed. */
    step(): boolean {
      const block = nextBlock(text, position);
      if (block && (!sheet || position.offset - sheet.offset > SHEET_LENGTH)) sheet = addSheet();
      if (sheet) tail = patch(sheet.element, tail, block ? toTrees(block) : [], sheet.mount);
      if (!block?.next) return false;
      finished.push(...tail);
      tail = [];
      position = block.next;
      return true;
    },
  };
}
