import { createUniqueId, Show } from "solid-js";

/** An on/off setting. */
export function Toggle(props: {
  label: string;
  checked: boolean;
  onChange: (checked: boolean) => void;
  hint?: string;
  /** Only the control is drawn, for a row that already shows what it is about. */
  hideLabel?: boolean;
  disabled?: boolean;
}) {
  const id = createUniqueId();
  return (
    <div class="toggle">
      <Show when={!props.hideLabel}>
        <div class="grow">
          <label for={id}>{props.label}</label>
          {props.hint && (
            <p id={`${id}-hint`} class="hint">
              {props.hint}
            </p>
          )}
        </div>
      </Show>
      <input
        id={id}
        type="checkbox"
        role="switch"
        checked={props.checked}
        disabled={props.disabled}
        aria-label={props.hideLabel ? props.label : undefined}
        aria-describedby={props.hint && !props.hideLabel ? `${id}-hint` : undefined}
        onChange={(event) => props.onChange(event.currentTarget.checked)}
      />
    </div>
  );
}
