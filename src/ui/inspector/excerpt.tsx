import type { Excerpt } from "./find-matches.ts";
import "./excerpt.css";

/** A marked piece of text with a little of what surrounds it, under the name of where it is. */
export function ExcerptView(props: { excerpt: Excerpt }) {
  return (
    <figure class="inspector-excerpt boxed">
      <figcaption class="eyebrow">{props.excerpt.label}</figcaption>
      <p class="mono muted prewrap">
        {props.excerpt.before}
        <mark>{props.excerpt.marked}</mark>
        {props.excerpt.after}
      </p>
    </figure>
  );
}
