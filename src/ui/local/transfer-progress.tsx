import { Show } from "solid-js";
import type { StoredModelEntry } from "../../worker/local/stored-models.ts";
import { t } from "../i18n/index.ts";
import { formatBytes, formatDuration } from "../kit/format.ts";

export function describeBytes({ storedBytes, totalBytes, complete }: StoredModelEntry): string {
  if (complete || totalBytes === undefined) return formatBytes(storedBytes);
  return `${formatBytes(storedBytes)} / ${formatBytes(totalBytes)}`;
}

export function TransferProgress(props: { entry: StoredModelEntry }) {
  return (
    <div class="stack tight grow">
      <p class="row small numeric muted">
        <span class="grow truncate">{describeBytes(props.entry)}</span>
        <Show when={props.entry.secondsLeft}>
          {(seconds) => <span>{t`${formatDuration(seconds() * 1000)} left`}</span>}
        </Show>
      </p>
      <progress
        aria-label={t`Download of ${props.entry.choice.modelId}`}
        value={props.entry.totalBytes ? props.entry.storedBytes / props.entry.totalBytes : 0}
      />
    </div>
  );
}
