import type { JSX } from "@solidjs/web";
import { CircleAlert, CircleCheck, type IconNode, Info, TriangleAlert } from "lucide";
import { Icon } from "./icon.tsx";

export type Tone = "neutral" | "accent" | "success" | "warning" | "danger";

const ICONS: Record<Tone, IconNode> = {
  neutral: Info,
  accent: Info,
  success: CircleCheck,
  warning: TriangleAlert,
  danger: CircleAlert,
};

export function Callout(props: {
  tone?: Tone;
  icon?: IconNode;
  role?: "alert" | "status";
  children: JSX.Element;
}) {
  return (
    <div class="callout" data-tone={props.tone ?? "neutral"} role={props.role}>
      <Icon icon={props.icon ?? ICONS[props.tone ?? "neutral"]} />
      <div class="stack">{props.children}</div>
    </div>
  );
}
