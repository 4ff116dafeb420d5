import type { JSX } from "@solidjs/web";
import { Square } from "lucide";
import { t } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";

/** Stop and a bar, with `children` saying how far the work is. */
export function ProgressRow(props: {
  progress: { done: number; total: number };
  onStop: () => unknown;
  children: JSX.Element;
}) {
  return (
    <div class="row wrap">
      <Button icon={Square} onClick={() => props.onStop()}>{t`Stop`}</Button>
      <progress
        class="grow"
        aria-label={t`Progress`}
        value={props.progress.done}
        max={props.progress.total}
      />
      <span class="muted numeric">{props.children}</span>
    </div>
  );
}
