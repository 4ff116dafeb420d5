import { type IconNode, LoaderCircle } from "lucide";
import { createMemo } from "solid-js";

function shapesOf(icon: IconNode): SVGElement[] {
  return icon.map(([tag, attributes]) => {
    const shape = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, String(value));
    return shape;
  });
}

/** Decoration only: whatever holds it carries the name. `icon` is a named import from `lucide`. */
export function Icon(props: { icon: IconNode; size?: number; class?: string }) {
  const icon = createMemo(() => props.icon);
  return (
    <svg
      class={["icon", props.class]}
      width={props.size ?? 15}
      height={props.size ?? 15}
      viewBox="0 0 24 24"
      fill="none"
      stroke="currentColor"
      stroke-width="1.9"
      stroke-linecap="round"
      stroke-linejoin="round"
      aria-hidden="true"
    >
      {shapesOf(icon())}
    </svg>
  );
}

export function Spinner(props: { size?: number }) {
  return <Icon icon={LoaderCircle} size={props.size} class="spinner" />;
}

/** Stands in for content that is on its way. */
export function Wait() {
  return (
    <div class="waiting">
      <Spinner />
    </div>
  );
}
