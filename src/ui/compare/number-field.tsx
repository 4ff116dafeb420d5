import { createEffect, createMemo } from "solid-js";
import { Field } from "../kit/field.tsx";

/** A number that is brought into its range once it has been typed. An empty field gives `undefined`. */
export function NumberField(props: {
  label: string;
  value: number | undefined;
  min: number;
  max: number;
  fractional?: boolean;
  onChange: (value: number | undefined) => void;
}) {
  let input!: HTMLInputElement;
  const text = createMemo(() => String(props.value ?? ""));
  createEffect(text, (shown) => void (input.value = shown));

  function commit() {
    const typed = props.fractional ? input.valueAsNumber : Math.round(input.valueAsNumber);
    const value = Number.isNaN(typed) ? undefined : Math.min(props.max, Math.max(props.min, typed));
    input.value = String(value ?? "");
    props.onChange(value);
  }

  return (
    <Field class="number-field" label={props.label}>
      <input
        ref={input}
        type="number"
        min={props.min}
        max={props.max}
        step={props.fractional ? "any" : 1}
        onChange={commit}
      />
    </Field>
  );
}
