import { createEffect, createMemo, onSettled } from "solid-js";
import { inSlices } from "../kit/time-slices.ts";
import { whenSeen } from "../kit/when-seen.ts";
import "./markdown.css";
import { createMarkdownWriter } from "./markdown-writer.ts";
import { mountWidget } from "./widgets.tsx";

/**
 * Text that arrives faster than anyone reads is shown this seldom. A reader who follows the end
 * then jumps over most sheets, and the browser never lays those out.
 */
const FLOOD_INTERVAL_MS = 600;

/** Untrusted markdown, finished or streaming. */
export default function Markdown(props: { text: string }) {
  const root = (<div class="markdown" />) as HTMLDivElement;
  const writer = createMarkdownWriter(root, mountWidget, whenSeen);
  const text = createMemo(() => props.text.replace(/^[\r\n]+/, ""));
  let pause: ReturnType<typeof setTimeout> | undefined;
  let busySince: number | undefined;

  function reveal(): void {
    busySince = undefined;
    pause = writer.reveal() > 1 ? setTimeout(reveal, FLOOD_INTERVAL_MS) : undefined;
  }

  function step(): boolean {
    busySince ??= performance.now();
    const more = writer.step();
    if (pause === undefined && (!more || performance.now() - busySince > FLOOD_INTERVAL_MS)) reveal();
    return more;
  }

  createEffect(text, (next) => {
    writer.setText(next);
    return inSlices(step);
  });
  onSettled(() => () => {
    clearTimeout(pause);
    writer.clear();
  });
  return root;
}
