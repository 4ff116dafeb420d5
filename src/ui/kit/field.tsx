import type { JSX } from "@solidjs/web";
import { createEffect, createUniqueId } from "solid-js";

/** Labels and describes the first `input`, `select` or `textarea` among its children. */
export function Field(props: {
  label: string;
  hint?: string;
  error?: string;
  class?: string;
  children: JSX.Element;
}) {
  const id = createUniqueId();
  let field!: HTMLDivElement;

  createEffect(
    () => ({ invalid: Boolean(props.error), described: Boolean(props.error || props.hint) }),
    ({ invalid, described }) => {
      const control = field.querySelector("input, select, textarea");
      if (!control) return;
      control.id ||= id;
      field.querySelector("label")?.setAttribute("for", control.id);
      control.ariaInvalid = invalid ? "true" : null;
      if (described) control.setAttribute("aria-describedby", `${id}-note`);
      else control.removeAttribute("aria-describedby");
    },
  );

  return (
    <div ref={field} class={["field", props.class]}>
      <label>{props.label}</label>
      {props.children}
      <p id={`${id}-note`} class={props.error ? "field-error" : "hint"} hidden={!props.error && !props.hint}>
        {props.error || props.hint}
      </p>
    </div>
  );
}
