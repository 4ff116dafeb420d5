import type { JSX } from "@solidjs/web";
import type { IconNode } from "lucide";
import { omit, Show } from "solid-js";
import { Icon, Spinner } from "./icon.tsx";

export interface ButtonProps extends JSX.ButtonHTMLAttributes<HTMLButtonElement> {
  variant?: "primary" | "ghost" | "danger";
  small?: boolean;
  icon?: IconNode;
  /** Shows a spinner and takes no clicks. */
  busy?: boolean;
}

export function Button(props: ButtonProps) {
  const attributes = omit(props, "variant", "small", "icon", "busy", "class", "children", "disabled");
  const size = () => (props.small ? 13 : 15);
  return (
    <button
      type="button"
      {...attributes}
      disabled={props.busy || props.disabled}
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
