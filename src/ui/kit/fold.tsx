import type { JSX } from "@solidjs/web";
import { ChevronsDownUp, ChevronsUpDown } from "lucide";
import { createMemo, createSignal, Show } from "solid-js";
import { t } from "../i18n/index.ts";
import { Button } from "./button.tsx";
import { formatCount } from "./format.ts";
import "./fold.css";

/** A text of up to this size shows whole: folding it would save less than its button takes. */
const MOST_LINES = 4;
const MOST_CHARACTERS = 400;

/** Shows only the first lines of its children while `text`, which they draw, is long. The rest stays in the page for Find. */
export function Fold(props: { text: string; disabled?: boolean; children: JSX.Element }) {
  const [isOpen, setOpen] = createSignal(false);
  const size = createMemo(() => {
    if (props.disabled) return undefined;
    const lines = props.text.trimEnd().split("\n").length;
    if (lines > MOST_LINES) return t`${formatCount(lines)} lines`;
    return props.text.length > MOST_CHARACTERS ? t`${formatCount(props.text.length)} characters` : undefined;
  });
  return (
    <div class={["fold", { folded: size() !== undefined && !isOpen() }]}>
      {props.children}
      <Show when={size()}>
        {(size) => (
          <Button
            class="fold-button"
            variant="ghost"
            small
            repeats
            icon={isOpen() ? ChevronsDownUp : ChevronsUpDown}
            aria-expanded={isOpen() ? "true" : "false"}
            onClick={() => setOpen(!isOpen())}
          >
            {size()}
          </Button>
        )}
      </Show>
    </div>
  );
}
