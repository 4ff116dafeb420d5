import { For, Show } from "solid-js";
import { t } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";
import { formatDateTime } from "../kit/format.ts";
import { conversationId } from "../state/conversation.ts";
import { changeBackTo, changeWithUndo, namesOf, replacedIn } from "./replace-settings.ts";
import { Section } from "./section.tsx";

export function ReplacedSection() {
  const history = () => replacedIn(conversationId()).value() ?? [];
  return (
    <Show when={history().length > 0}>
      <Section title={t`Replaced settings`}>
        <ul class="settings-list plain-list">
          <For each={history()}>
            {(replaced) => (
              <li class="row">
                <div class="grow">
                  <p class="truncate">{namesOf(replaced)}</p>
                  <p class="hint truncate">
                    {[formatDateTime(replaced.at), replaced.values.systemPrompt?.slice(0, 100)]
                      .filter(Boolean)
                      .join(" · ")}
                  </p>
                </div>
                <Button small onClick={() => changeWithUndo(changeBackTo(replaced))}>{t`Put back`}</Button>
              </li>
            )}
          </For>
        </ul>
      </Section>
    </Show>
  );
}
