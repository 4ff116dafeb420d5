import type { JSX } from "@solidjs/web";
import { ChevronRight } from "lucide";
import { createMemo, createSignal, Show } from "solid-js";
import { Icon } from "./icon.tsx";

/** A fold whose content exists only while it is open. It follows `open` until the user toggles it. */
export function Disclosure(props: {
  summary: JSX.Element;
  open?: boolean;
  class?: string;
  children: JSX.Element;
}) {
  const [chosen, setChosen] = createSignal<boolean>();
  const open = createMemo(() => chosen() ?? props.open ?? false);
  return (
    <details class={["disclosure", props.class]} open={open()}>
      <summary
        onClick={(event) => {
          event.preventDefault();
          setChosen(!open());
        }}
      >
        <Icon icon={ChevronRight} size={13} />
        {props.summary}
      </summary>
      <Show when={open()}>
        <div class="disclosure-body">{props.children}</div>
      </Show>
    </details>
  );
}
