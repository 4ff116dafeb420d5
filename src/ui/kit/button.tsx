import type { JSX } from "@solidjs/web";
import type { IconNode } from "lucide";
import { omit, Show } from "solid-js";
import { Icon, Spinner } from "./icon.tsx";
import { reportFailure } from "./toast.ts";

export interface ButtonProps extends Omit<JSX.ButtonHTMLAttributes<HTMLButtonElement>, "onClick"> {
  /** If it returns a promise that rejects, the failure is reported. */
  onClick?: (event: MouseEvent & { currentTarget: HTMLButtonElement }) => unknown;
  variant?: "primary" | "ghost" | "danger";
  small?: boolean;
  icon?: IconNode;
  /** Shows a spinner and takes no clicks. */
  busy?: boolean;
  /** Each of several quick clicks counts, as for a step to the next item. */
  repeats?: boolean;
}

export function Button(props: ButtonProps) {
  const attributes = omit(
    props,
    "variant",
    "small",
    "icon",
    "busy",
    "repeats",
    "class",
    "children",
    "disabled",
    "onClick",
  );
  const size = () => (props.small ? 13 : 15);
  let working = false;
  async function click(event: MouseEvent & { currentTarget: HTMLButtonElement }) {
    // The second half of a double click would start the same work again, submit the form again, or press
    // whichever button has taken the first one's place.
    if (!props.repeats && (working || event.detail > 1)) return event.preventDefault();
    working = true;
    try {
      await props.onClick?.(event);
    } catch (error) {
      reportFailure(error);
    } finally {
      working = false;
    }
  }
  return (
    <button
      type="button"
      {...attributes}
      disabled={props.busy || props.disabled}
      onClick={(event) => void click(event)}
      class={["button", props.variant, props.class, { small: props.small === true }]}
    >
      <Show when={props.busy} fallback={props.icon && <Icon icon={props.icon} size={size()} />}>
        <Spinner size={size()} />
      </Show>
      {props.children}
    </button>
  );
}

export function IconButton(props: Omit<ButtonProps, "children"> & { icon: IconNode; label: string }) {
  const attributes = omit(props, "label", "class");
  return (
    <Button
      variant="ghost"
      title={props.label}
      {...attributes}
      aria-label={props.label}
      class={["square", props.class]}
    />
  );
}
