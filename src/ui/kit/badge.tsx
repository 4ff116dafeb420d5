import type { JSX } from "@solidjs/web";
import type { Tone } from "./callout.tsx";

export function Badge(props: { tone?: Tone; title?: string; children: JSX.Element }) {
  return (
    <span class="badge" data-tone={props.tone ?? "neutral"} title={props.title}>
      {props.children}
    </span>
  );
}
