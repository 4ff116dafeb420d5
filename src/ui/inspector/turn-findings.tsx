import { CircleHelp, Wrench } from "lucide";
import { createMemo, For, Show } from "solid-js";
import { worker } from "../../worker/client.ts";
import { t, translate } from "../i18n/index.ts";
import { Icon } from "../kit/icon.tsx";
import { shownMessages } from "../state/conversation.ts";
import { createFindings } from "./findings-query.ts";
import { SEVERITY_ICONS, SEVERITY_TONES } from "./labels.ts";
import { placeOf, showFindings } from "./navigation.ts";
import "./turn-findings.css";

const MOST_SHOWN = 4;

/** The summary of a turn's findings, under the turn in the chat. */
export default function TurnFindings(props: { messageId: string }) {
  const place = createMemo(() => placeOf(props.messageId));
  const news = createFindings(place, worker.inspector.news);
  const findings = () => news()?.findings.filter(({ aboutDefinitions }) => !aboutDefinitions) ?? [];
  /** The gravest stands for them all, since they are about the tools and not about this answer. */
  const aside = () => news()?.findings.find(({ aboutDefinitions }) => aboutDefinitions);
  const wasStopped = () =>
    shownMessages().find(({ id }) => id === props.messageId)?.turn?.finishReason === "aborted";
  const show = () => showFindings(props.messageId);
  const ignoredTools = () => Boolean(news()?.uncalled?.length) && !wasStopped();
  return (
    <Show when={findings().length > 0 || aside() || ignoredTools()}>
      <div class="turn-findings row wrap">
        <For each={findings().slice(0, MOST_SHOWN)} keyed={false}>
          {(finding) => (
            <button type="button" data-tone={SEVERITY_TONES[finding().severity]} onClick={show}>
              <Icon icon={SEVERITY_ICONS[finding().severity]} size={13} />
              {translate(finding().title)}
            </button>
          )}
        </For>
        <Show when={findings().length > MOST_SHOWN}>
          <button
            type="button"
            data-tone="neutral"
            onClick={show}
          >{t`${findings().length - MOST_SHOWN} more`}</button>
        </Show>
        <Show when={aside()}>
          {(finding) => (
            <button type="button" class="quiet" onClick={show}>
              <Show
                when={finding().details?.[0]?.severity === "error"}
                fallback={<Icon icon={Wrench} size={13} />}
              >
                <span class="grave" data-tone={SEVERITY_TONES.error}>
                  <Icon icon={SEVERITY_ICONS.error} size={13} />
                </span>
              </Show>
              {translate(finding().title)}
            </button>
          )}
        </Show>
        <Show when={ignoredTools()}>
          <button type="button" class="quiet" onClick={show}>
            <Icon icon={CircleHelp} size={13} />
            {t`I expected a tool`}
          </button>
        </Show>
      </div>
    </Show>
  );
}
