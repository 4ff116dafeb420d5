import { createSignal, Show } from "solid-js";
import { t } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";

const PAGE = 100;

/** The first rows of a list that may have thousands, and the button that gives more. */
export function createPaging<Row>(all: () => readonly Row[]) {
  const [limit, setLimit] = createSignal(PAGE);
  return {
    rows: () => all().slice(0, limit()),
    More: () => (
      <Show when={all().length > limit()}>
        <Button
          small
          onClick={() => setLimit(limit() + PAGE)}
        >{t`Show more (${all().length - limit()} left)`}</Button>
      </Show>
    ),
  };
}
