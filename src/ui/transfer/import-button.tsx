import { FolderOpen } from "lucide";
import { Show } from "solid-js";
import { t } from "../i18n/index.ts";
import { Icon, Spinner } from "../kit/icon.tsx";
import { importFiles, isImporting } from "./receive.ts";
import "./transfer.css";

export default function ImportButton() {
  return (
    <label
      class="button ghost file-button"
      title={t`Open a snapshot, a backup or another agent's capture. You can also drop or paste one.`}
    >
      <Show when={isImporting()} fallback={<Icon icon={FolderOpen} />}>
        <Spinner />
      </Show>
      {t`Import`}
      <input
        type="file"
        multiple
        onChange={({ currentTarget: input }) => {
          importFiles([...(input.files ?? [])]);
          // Otherwise the same file cannot be chosen twice in a row.
          input.value = "";
        }}
      />
    </label>
  );
}
