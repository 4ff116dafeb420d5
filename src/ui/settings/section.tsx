import type { JSX } from "@solidjs/web";

export function Section(props: { title: string; children: JSX.Element }) {
  return (
    <section class="settings-section stack">
      <h2 class="eyebrow">{props.title}</h2>
      {props.children}
    </section>
  );
}
