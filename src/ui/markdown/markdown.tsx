import { createEffect, createMemo, onSettled } from "solid-js";
import { inSlices } from "../kit/time-slices.ts";
import "./markdown.css";
import { createMarkdownWriter } from "./markdown-writer.ts";
import { mountWidget } from "./widgets.tsx";

/** Untrusted markdown, finished or streaming. */
export default function Markdown(props: { text: string }) {
  const root = (<div class="markdown" />) as HTMLDivElement;
  const writer = createMarkdownWriter(root, mountWidget);
  const text = createMemo(() => props.text.replace(/^[\r\n]+/, ""));
  createEffect(text, (next) => {
    writer.setText(next);
    return inSlices(writer.step);
  });
  onSettled(() => writer.clear);
  return root;
}
