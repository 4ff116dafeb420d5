import { Wrench } from "lucide";
import { For, Show } from "solid-js";
import type { LiveCall } from "../../agent/live-reply.ts";
import type { ToolCallPart, ToolResultPart } from "../../agent/message.ts";
import { toolKey } from "../../worker/client.ts";
import { argumentsOf } from "../chat/call-arguments.ts";
import { t } from "../i18n/index.ts";
import { Badge } from "../kit/badge.tsx";
import { Icon } from "../kit/icon.tsx";
import { LongText } from "../kit/long-text.tsx";
import ResultView from "../tools/result-view.tsx";
import type { CallDifference } from "./differences.ts";

export function CallCard(props: {
  call: ToolCallPart | LiveCall;
  result?: ToolResultPart;
  reused?: boolean;
  difference?: CallDifference;
}) {
  return (
    <div class={["compare-call", { differs: props.difference !== undefined }]}>
      <div class="compare-call-head row wrap">
        <Icon icon={Wrench} size={13} />
        <strong class="mono grow truncate">
          {toolKey({ name: props.call.toolName, server: props.call.server })}
        </strong>
        <Show when={props.difference}>
          {(difference) => (
            <Badge tone="warning">
              {difference().kind === "tool" ? t`Not in every column` : t`Other arguments`}
            </Badge>
          )}
        </Show>
        <Show when={props.reused}>
          <Badge
            title={t`The same call had a result already, so the tool did not run again.`}
          >{t`Result reused`}</Badge>
        </Show>
        <Show when={props.result?.isError}>
          <Badge tone="danger">{props.result?.outcome === "denied" ? t`Denied` : t`Failed`}</Badge>
        </Show>
      </div>
      <dl class="pairs mono">
        <For each={argumentsOf(props.call)} keyed={false}>
          {(row) => (
            <>
              <dt>{row().name}</dt>
              <dd class="prewrap">
                <Show
                  when={props.difference?.parameters.includes(row().name)}
                  fallback={<LongText text={row().text} />}
                >
                  <mark>
                    <LongText text={row().text} />
                  </mark>
                </Show>
              </dd>
            </>
          )}
        </For>
      </dl>
      <Show when={props.result}>
        {(result) => (
          <div class="compare-result">
            <ResultView result={result()} />
          </div>
        )}
      </Show>
    </div>
  );
}
