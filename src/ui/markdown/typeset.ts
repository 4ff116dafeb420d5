import katex from "katex";
import "katex/dist/katex.min.css";
import { inSlices } from "../kit/time-slices.ts";

export function typeset(element: HTMLElement, tex: string, displayMode: boolean): void {
  inSlices(() => {
    try {
      // `trust: false` refuses \href and \includegraphics; the limits keep a macro from filling the page.
      katex.render(tex, element, {
        displayMode,
        trust: false,
        strict: "ignore",
        maxSize: 20,
        maxExpand: 200,
      });
    } catch {
      element.textContent = tex;
    }
    return false;
  });
}
