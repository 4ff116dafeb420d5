import type { JSX } from "@solidjs/web";
import type { IconNode } from "lucide";
import { Icon } from "./icon.tsx";

/** What a panel shows before it has content. `text` and `children` (buttons) give the next step. */
export function Empty(props: { icon: IconNode; title: string; text: string; children?: JSX.Element }) {
  return (
    <div class="empty">
      <Icon icon={props.icon} size={22} />
      <strong>{props.title}</strong>
      <p>{props.text}</p>
      <div class="row wrap">{props.children}</div>
    </div>
  );
}
