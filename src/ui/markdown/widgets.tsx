import { Image } from "lucide";
import { createEffect, createMemo, createRoot, createSignal } from "solid-js";
import { t } from "../i18n/index.ts";
import { CodeBlock } from "../kit/code-block.tsx";
import { Icon } from "../kit/icon.tsx";
import type { Mount } from "./patch.ts";
import type { Widget } from "./to-trees.ts";

type Props<Name extends Widget["widget"]> = { of: Extract<Widget, { widget: Name }> };

function Code(props: Props<"code">) {
  return (
    <div class="markdown-code" data-language={props.of.language.slice(0, 24) || undefined}>
      <CodeBlock text={props.of.text} language={props.of.language || undefined} />
    </div>
  );
}

/** The source stands in until KaTeX has loaded, and stays where it cannot be typeset. */
function Formula(props: Props<"math">) {
  let element!: HTMLSpanElement;
  const tex = createMemo(() => props.of.tex);
  const display = createMemo(() => props.of.display);
  createEffect(
    () => ({ tex: tex(), display: display() }),
    (formula) => {
      let stale = false;
      element.textContent = formula.tex;
      import("./typeset.ts").then(
        ({ typeset }) => stale || typeset(element, formula.tex, formula.display),
        () => undefined,
      );
      return () => void (stale = true);
    },
  );
  return <span ref={element} class={["formula", { display: display() }]} />;
}

/** Fetching a remote image tells its host what the address holds, so that takes a click, and another tab. */
function Picture(props: Props<"image">) {
  return (
    <span>
      {/^data:/i.test(props.of.url) ? (
        <img src={props.of.url} alt={props.of.alt} />
      ) : (
        <a
          class="remote-image"
          href={props.of.url}
          title={props.of.url}
          target="_blank"
          rel="noopener noreferrer"
        >
          <Icon icon={Image} size={13} /> {props.of.alt} {t`(open the image at ${hostOf(props.of.url)})`}
        </a>
      )}
    </span>
  );
}

function hostOf(url: string): string {
  return URL.canParse(url) ? new URL(url).host : url;
}

const WIDGETS = { code: Code, math: Formula, image: Picture };

export const mountWidget: Mount = (first) =>
  createRoot((dispose) => {
    const [widget, update] = createSignal(first);
    // `patch` updates a widget only with another of its own kind.
    const Component = WIDGETS[first.widget] as (props: { of: Widget }) => HTMLElement;
    return {
      node: Component({
        get of() {
          return widget();
        },
      }),
      update,
      dispose,
    };
  });
