import { Paperclip } from "lucide";
import { createSignal, createUniqueId, For, onSettled, Show } from "solid-js";
import type { JsonObject } from "../../agent/json.ts";
import type { AttachedPart } from "../../mcp/content.ts";
import { worker } from "../../worker/client.ts";
import type { Pending } from "../../worker/pending.ts";
import { t } from "../i18n/index.ts";
import { createAction } from "../kit/action.ts";
import { Button } from "../kit/button.tsx";
import { CodeBlock } from "../kit/code-block.tsx";
import { FailureView } from "../kit/failure-view.tsx";
import { formatCount } from "../kit/format.ts";
import { Spinner } from "../kit/icon.tsx";
import { createQuery } from "../kit/query.ts";
import { reportFailure } from "../kit/toast.ts";
import SchemaForm from "../schema-form/schema-form.tsx";
import { pendingRecords } from "../state/activity.ts";
import Elicitation from "./elicitation.tsx";
import type { Offer } from "./offers.ts";

export function OfferPreview(props: { offer: Offer; onAttach?: (parts: AttachedPart[]) => void }) {
  const action = createAction();
  /** The form's arguments as JSON: those that it holds now, and those that `parts` were fetched with. */
  const [entered, setEntered] = createSignal<string | undefined>("{}");
  const [preview, setPreview] = createSignal<{ of: string; parts: AttachedPart[] }>();
  const parts = () => (preview()?.of === entered() ? preview()?.parts : undefined);
  const tokens = createQuery(parts, async (found) => found && worker.mcp.tokensOf(found));
  // The prefix keeps the page from drawing this preview's questions a second time.
  const previewId = `hand-preview-${createUniqueId()}`;
  // The dialog covers the page, so a question that this preview raises has to be asked in here.
  const questions = () =>
    pendingRecords().filter((record): record is Pending<"elicitation"> => record.toolCallId === previewId);

  function read(filled: JsonObject = {}) {
    const { serverId, kind, key } = props.offer;
    const values = Object.fromEntries(
      Object.entries(filled).map(([name, value]) => [
        name,
        typeof value === "string" ? value : JSON.stringify(value),
      ]),
    );
    setPreview(undefined);
    const fetching = worker.mcp.fetchAttachable(serverId, { kind, key, values }, previewId);
    action.run(fetching.then((found) => setPreview({ of: JSON.stringify(filled), parts: found })));
  }

  onSettled(() => {
    if (!props.offer.schema) read();
    return () => void worker.mcp.abandonPreview(previewId).catch(reportFailure);
  });

  return (
    <div class="mcp-preview stack">
      <Show when={props.offer.description}>{(text) => <p class="hint prewrap">{text()}</p>}</Show>
      <Show when={props.offer.schema} fallback={action.busy() && <Spinner />}>
        {(schema) => (
          <SchemaForm
            schema={schema()}
            draft={[props.offer.serverId, props.offer.kind, props.offer.key]}
            submitLabel={t`Preview`}
            busy={action.busy()}
            onValue={(value) => void setEntered(JSON.stringify(value))}
            onSubmit={read}
          />
        )}
      </Show>
      <For each={questions()} keyed={({ id }) => id}>
        {(question) => <Elicitation pending={question()} />}
      </For>
      <FailureView failure={action.failure()} />
      <Show when={preview() && !parts()}>
        <p class="hint">{t`The arguments have changed. Press Preview again.`}</p>
      </Show>
      <Show when={parts()}>
        {(found) => (
          <>
            <Show when={props.onAttach && found().length > 0}>
              <div class="row">
                <Button variant="primary" icon={Paperclip} onClick={() => props.onAttach?.(found())}>
                  {props.offer.kind === "prompt" ? t`Use this prompt` : t`Add to the draft`}
                </Button>
              </div>
            </Show>
            <Show when={tokens()}>
              {(count) => (
                <p class="hint numeric">{t`In a message, this takes ~${formatCount(count())} tokens.`}</p>
              )}
            </Show>
            <For each={found()} fallback={<p class="hint">{t`The server's answer is empty.`}</p>}>
              {(part) =>
                part.type === "image" ? (
                  <img
                    src={`data:${part.mediaType};base64,${part.data}`}
                    alt={part.name ?? props.offer.title}
                  />
                ) : (
                  <CodeBlock text={part.text} wrap />
                )
              }
            </For>
          </>
        )}
      </Show>
    </div>
  );
}
