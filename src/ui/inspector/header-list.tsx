import { For } from "solid-js";
import { t } from "../i18n/index.ts";
import { Disclosure } from "../kit/disclosure.tsx";

/** A request's or a response's first line, which unfolds into its headers. */
export function HeaderList(props: { line: string; headers: Record<string, string> }) {
  return (
    <Disclosure
      summary={
        <span class="mono truncate" title={props.line}>
          {props.line}
        </span>
      }
    >
      <dl class="inspector-headers mono">
        <For
          each={Object.entries(props.headers)}
          keyed={false}
          fallback={
            <div class="muted">
              <dt>{t`Headers`}</dt>
              <dd>–</dd>
            </div>
          }
        >
          {(header) => (
            <div>
              <dt>{header()[0]}</dt>
              <dd>{header()[1]}</dd>
            </div>
          )}
        </For>
      </dl>
    </Disclosure>
  );
}
