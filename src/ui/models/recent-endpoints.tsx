import { History } from "lucide";
import { createSignal, For, onSettled, Show } from "solid-js";
import { worker } from "../../worker/client.ts";
import type { EndpointChoice } from "../../worker/endpoints/endpoint-models.ts";
import { t } from "../i18n/index.ts";
import { Icon } from "../kit/icon.tsx";
import { reportFailure } from "../kit/toast.ts";

/** One click back to a model that was used before. */
export function RecentEndpoints(props: {
  current?: EndpointChoice;
  onChoose: (choice: EndpointChoice) => void;
}) {
  const [recent, setRecent] = createSignal<EndpointChoice[]>([]);
  onSettled(() => void worker.endpoints.recent().then(setRecent, reportFailure));
  const others = () =>
    recent().filter(
      ({ baseUrl, modelId }) => baseUrl !== props.current?.baseUrl || modelId !== props.current.modelId,
    );

  return (
    <Show when={others().length > 0}>
      <div class="choice-list" role="group" aria-label={t`Used recently`}>
        <For each={others()}>
          {(choice) => (
            <button type="button" class="choice-row" onClick={() => props.onChoose(choice)}>
              <Icon icon={History} size={13} class="muted" />
              <span class="mono grow truncate">{choice.modelId}</span>
              <span class="muted small truncate">{new URL(choice.baseUrl).host}</span>
            </button>
          )}
        </For>
      </div>
    </Show>
  );
}
