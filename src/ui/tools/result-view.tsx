import { createMemo, For, Show } from "solid-js";
import type { ToolResultPart } from "../../agent/message.ts";
import { outputText } from "../../worker/client.ts";
import { t } from "../i18n/index.ts";
import { CodeBlock } from "../kit/code-block.tsx";
import { Fold } from "../kit/fold.tsx";
import { formatCount } from "../kit/format.ts";
import { createPaging } from "../kit/paging.tsx";
import { AttachmentView } from "./attachment-view.tsx";
import { displayText } from "./result-parts.ts";
import "./result-view.css";

const ATTACHMENTS_PER_STEP = 20;

export default function ResultView(props: {
  result: Pick<ToolResultPart, "output" | "isError" | "attachments" | "cappedAt">;
  /** A long text starts folded. */
  folds?: boolean;
}) {
  const shown = createMemo(() => displayText(props.result.output));
  const attachments = () => props.result.attachments ?? [];
  const page = createPaging(attachments, ATTACHMENTS_PER_STEP, (left) => t`Show more attachments (${left})`);
  const cut = createMemo(() => {
    const { cappedAt, output } = props.result;
    if (cappedAt === undefined) return undefined;
    const { length } = outputText(output);
    return length > cappedAt ? { cappedAt, length } : undefined;
  });

  return (
    <div class={["result-view stack snug", { failed: props.result.isError }]}>
      <Show
        when={shown().text}
        fallback={attachments().length === 0 && <p class="hint">{t`The result is empty.`}</p>}
      >
        <Fold text={shown().text} disabled={!props.folds}>
          <CodeBlock text={shown().text} language={shown().language} class={shown().language} wrap />
        </Fold>
      </Show>
      <Show when={cut()}>
        {(cut) => (
          <p class="hint">
            {t`The model got the first ${formatCount(cut().cappedAt)} of ${formatCount(cut().length)} characters. The whole result is kept.`}
          </p>
        )}
      </Show>
      <For each={page.rows()}>{(attachment) => <AttachmentView attachment={attachment} />}</For>
      <page.More />
    </div>
  );
}
