import { createUniqueId, For } from "solid-js";

/** A few choices side by side. They are real radio buttons, each named by its label. */
export function Segmented<Value extends string>(props: {
  label: string;
  options: readonly { value: Value; label: string; title?: string }[];
  value: Value | undefined;
  onChange: (value: Value) => void;
}) {
  const name = createUniqueId();
  return (
    <div class="segmented" role="radiogroup" aria-label={props.label}>
      <For each={props.options} keyed={false}>
        {(option) => (
          <label title={option().title}>
            <input
              type="radio"
              name={name}
              checked={option().value === props.value}
              onChange={() => props.onChange(option().value)}
            />
            <span class="truncate">{option().label}</span>
          </label>
        )}
      </For>
    </div>
  );
}
