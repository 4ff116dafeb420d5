import { Check, Download } from "lucide";
import { createMemo, createSignal, For, Show } from "solid-js";
import type { LocalChoice } from "../../models/local/local-choice.ts";
import type { MlcBuild } from "../../models/local/web-llm/catalog.ts";
import type { StoredModelEntry } from "../../worker/local/stored-models.ts";
import { t } from "../i18n/index.ts";
import { createAction } from "../kit/action.ts";
import { IconButton } from "../kit/button.tsx";
import { FailureView } from "../kit/failure-view.tsx";
import { formatBytes } from "../kit/format.ts";

/** web-llm's prebuilt models, smallest first. */
export function BuildList(props: {
  builds: MlcBuild[];
  storedModels: StoredModelEntry[];
  onGet(choice: LocalChoice): Promise<void>;
}) {
  const action = createAction();
  const [filter, setFilter] = createSignal("");
  const shown = createMemo(() => {
    const words = filter().toLowerCase().split(/\s+/);
    return props.builds
      .filter(({ modelId }) => words.every((word) => modelId.toLowerCase().includes(word)))
      .sort((a, b) => a.gpuBytes - b.gpuBytes);
  });
  const isStored = ({ modelId }: MlcBuild) =>
    props.storedModels.some(({ choice, complete }) => complete && choice.modelId === modelId);
  return (
    <div class="stack">
      <input
        type="search"
        aria-label={t`Filter the models`}
        placeholder={t`Filter the models`}
        value={filter()}
        onInput={(event) => setFilter(event.currentTarget.value)}
      />
      <FailureView failure={action.failure()} />
      <Show
        when={shown().length > 0}
        fallback={<p class="muted">{t`No model has that name. Try fewer letters.`}</p>}
      >
        <div class="local-builds boxed">
          <table>
            <thead>
              <tr>
                <th>{t`Model`}</th>
                <th>{t`Download size`}</th>
                <th>{t`GPU memory`}</th>
                <td />
              </tr>
            </thead>
            <tbody>
              <For each={shown()}>
                {(build) => (
                  <tr>
                    <td>
                      {build.name} <span class="mono muted">{build.quantization}</span>
                    </td>
                    <td>{build.downloadBytes ? `~${formatBytes(build.downloadBytes)}` : "–"}</td>
                    <td>{formatBytes(build.gpuBytes)}</td>
                    <td>
                      <IconButton
                        small
                        icon={isStored(build) ? Check : Download}
                        label={isStored(build) ? t`Use ${build.modelId}` : t`Download ${build.modelId}`}
                        disabled={action.busy()}
                        onClick={() => action.run(props.onGet({ kind: "web-llm", modelId: build.modelId }))}
                      />
                    </td>
                  </tr>
                )}
              </For>
            </tbody>
          </table>
        </div>
      </Show>
    </div>
  );
}
