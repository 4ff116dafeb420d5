import { createSignal, Show } from "solid-js";
import { t } from "../i18n/index.ts";
import { Button } from "./button.tsx";

/** The first rows of a list that may have thousands, and the button that shows `step` more. */
export function createPaging<Row>(
  all: () => readonly Row[],
  step = 100,
  label = (left: number) => t`Show more (${left} left)`,
) {
  const [limit, setLimit] = createSignal(step);
  return {
    rows: () => all().slice(0, limit()),
    More: () => (
      <Show when={all().length > limit()}>
        <Button small repeats onClick={() => setLimit(limit() + step)}>
          {label(all().length - limit())}
        </Button>
      </Show>
    ),
  };
}
