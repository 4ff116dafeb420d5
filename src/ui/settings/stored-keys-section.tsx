import { For, Show } from "solid-js";
import { worker } from "../../worker/client.ts";
import { t } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";
import { createQuery } from "../kit/query.ts";
import { reportFailure } from "../kit/toast.ts";
import { createTopic } from "../state/topic.ts";
import { Section } from "./section.tsx";

export function StoredKeysSection() {
  const stored = createQuery(createTopic("endpoint-revision", 0), () => worker.endpoints.storedCredentials());
  return (
    <Show when={stored()?.length}>
      <Section title={t`Keys in this browser`}>
        <ul class="settings-list plain-list">
          <For each={stored()} keyed={({ baseUrl }) => baseUrl}>
            {(entry) => (
              <li class="row">
                <div class="grow">
                  <p class="mono truncate" title={entry().baseUrl}>
                    {entry().baseUrl}
                  </p>
                  <p class="hint">
                    {entry().remember
                      ? t`Stored in this browser, unencrypted.`
                      : t`Forgotten when this tab closes or reloads.`}
                  </p>
                </div>
                <Button
                  small
                  aria-label={t`Forget the key for ${entry().baseUrl}`}
                  onClick={() =>
                    void worker.endpoints.forgetCredentials(entry().baseUrl).catch(reportFailure)
                  }
                >
                  {t`Forget`}
                </Button>
              </li>
            )}
          </For>
        </ul>
      </Section>
    </Show>
  );
}
