import { createEffect, createMemo, For, onSettled } from "solid-js";
import { chunksOf } from "./text-chunks.ts";
import { inSlices } from "./time-slices.ts";
import { whenSeen } from "./when-seen.ts";

const RECOLOUR_MS = 200;

/** Text of any length, growing or not. Only the chunks near the viewport are laid out or highlighted. */
export function LongText(props: { text: string; language?: string }) {
  const chunks = createMemo(() => chunksOf(props.text));
  return (
    <For each={chunks()} keyed={false}>
      {(chunk) => <Chunk text={chunk()} language={props.language} />}
    </For>
  );
}

function Chunk(props: { text: string; language?: string }) {
  let element!: HTMLSpanElement;
  let shown = { text: "", language: undefined as string | undefined };
  let timer: ReturnType<typeof setTimeout> | undefined;
  let stopLooking: (() => void) | undefined;
  let colouredAt = -Infinity;

  async function colour(language: string) {
    const highlight = await (await import("./highlight.ts")).loadHighlighter(language);
    if (!highlight) return;
    inSlices(() => {
      if (shown.language === language) element.replaceChildren(highlight(shown.text));
      colouredAt = performance.now();
      return false;
    });
  }

  function colourSoon() {
    timer ??= setTimeout(
      () => {
        stopLooking = whenSeen(element, () => {
          timer = undefined;
          // Without its grammar, as when offline, code is just as readable.
          if (shown.language) colour(shown.language).catch(() => undefined);
        });
      },
      Math.max(0, colouredAt + RECOLOUR_MS - performance.now()),
    );
  }

  const text = createMemo(() => props.text);
  const language = createMemo(() => props.language);
  createEffect(
    () => ({ text: text(), language: language() }),
    (next) => {
      const grew = next.language === shown.language && next.text.startsWith(shown.text);
      const added = next.text.slice(shown.text.length);
      if (!grew) element.textContent = next.text;
      else if (element.lastChild instanceof Text) element.lastChild.appendData(added);
      else element.append(added);
      shown = next;
      if (next.language) colourSoon();
    },
  );

  onSettled(() => () => {
    clearTimeout(timer);
    stopLooking?.();
  });

  return <span ref={element} class="text-chunk" />;
}
