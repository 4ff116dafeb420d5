import type { JSX } from "@solidjs/web";
import { createEffect, createMemo, createUniqueId, For } from "solid-js";
import { roveFocus } from "./roving-focus.ts";

/** `children` is the open tab's content: switch on `value` inside it. */
export function Tabs<Value extends string>(props: {
  label: string;
  tabs: readonly { value: Value; label: string }[];
  value: Value;
  onChange: (value: Value) => void;
  /** Drawn at the end of the bar. */
  actions?: JSX.Element;
  children: JSX.Element;
}) {
  const id = createUniqueId();
  let panel!: HTMLDivElement;
  // The tabs share one scroller.
  const open = createMemo(() => props.value);
  createEffect(open, () => void (panel.scrollTop = 0), { defer: true });
  return (
    <div class="tabs">
      <div class="tab-bar">
        <div
          class="tab-list"
          role="tablist"
          aria-label={props.label}
          onKeyDown={(event) => roveFocus(event, "horizontal")?.click()}
        >
          <For each={props.tabs} keyed={false}>
            {(tab) => (
              <button
                type="button"
                class="tab"
                role="tab"
                id={`${id}-${tab().value}`}
                aria-controls={id}
                aria-selected={tab().value === props.value ? "true" : "false"}
                tabindex={tab().value === props.value ? 0 : -1}
                onClick={() => props.onChange(tab().value)}
              >
                {tab().label}
              </button>
            )}
          </For>
        </div>
        {props.actions}
      </div>
      <div
        ref={panel}
        class="tab-panel"
        role="tabpanel"
        id={id}
        aria-labelledby={`${id}-${props.value}`}
        tabindex="0"
      >
        {props.children}
      </div>
    </div>
  );
}
