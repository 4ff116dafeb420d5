import type { JSX } from "@solidjs/web";
import { createEffect, createUniqueId, omit } from "solid-js";

interface FieldProps {
  label: string;
  hint?: string;
  error?: string;
  class?: string;
  children: JSX.Element;
}

/** Labels and describes the first `input`, `select` or `textarea` among its children. */
export function Field(props: FieldProps) {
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
    <div ref={field} class={["field stack tight", props.class]}>
      <label>{props.label}</label>
      {props.children}
      <p id={`${id}-note`} class={props.error ? "field-error" : "hint"} hidden={!props.error && !props.hint}>
        {props.error || props.hint}
      </p>
    </div>
  );
}

type TextProps = Omit<FieldProps, "class" | "children"> & { onText?: (text: string) => void };

/** A `Field` with one line of text. Other props go to the input. */
export function TextField(props: TextProps & JSX.InputHTMLAttributes<HTMLInputElement>) {
  const attributes = omit(props, "label", "hint", "error", "onText");
  return (
    <Field label={props.label} hint={props.hint} error={props.error}>
      <input {...attributes} onInput={(event) => props.onText?.(event.currentTarget.value)} />
    </Field>
  );
}

/** A `Field` with several lines of text. Other props go to the text area. */
export function TextArea(props: TextProps & JSX.TextareaHTMLAttributes<HTMLTextAreaElement>) {
  const attributes = omit(props, "label", "hint", "error", "onText");
  return (
    <Field label={props.label} hint={props.hint} error={props.error}>
      <textarea {...attributes} onInput={(event) => props.onText?.(event.currentTarget.value)} />
    </Field>
  );
}
