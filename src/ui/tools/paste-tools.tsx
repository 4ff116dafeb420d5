import { For, Show } from "solid-js";
import type { Failure } from "../../agent/failure.ts";
import type { ToolList } from "../../tools/user/read-tool-list.ts";
import { worker } from "../../worker/client.ts";
import { t, translate } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";
import { Callout } from "../kit/callout.tsx";
import { Dialog } from "../kit/dialog.tsx";
import { failureOf } from "../kit/failure-of.ts";
import { FailureView } from "../kit/failure-view.tsx";
import { TextArea } from "../kit/field.tsx";
import { createQuery } from "../kit/query.ts";
import { withUndo } from "../settings/replace-settings.ts";
import { conversationId, settings } from "../state/conversation.ts";
import { editorDraft } from "../state/conversation-draft.ts";

const MOST_SHOWN = 20;

type Parsed = { list?: ToolList; failure?: Failure };

async function read(text: string): Promise<Parsed> {
  if (!text.trim()) return {};
  return worker.tools.readToolList(text).then(
    (list) => ({ list }),
    (thrown: unknown) => ({ failure: failureOf(thrown) }),
  );
}

export default function PasteTools(props: { onClose: () => void }) {
  const draft = editorDraft<string>("tool list");
  const text = () => draft.value() ?? "";
  const answer = createQuery(text, async (pasted) => ({ pasted, ...(await read(pasted)) }), { pauseMs: 300 });
  const parsed = (): Parsed => (answer()?.pasted === text() && answer()) || {};
  const names = () => parsed().list?.tools.map(({ name }) => name) ?? [];
  const skipped = () => parsed().list?.skipped ?? [];

  async function add() {
    const addAll = () => worker.tools.addTools(conversationId(), parsed().list?.tools ?? []);
    const replacesOne = settings().userTools.some(({ name }) => names().includes(name));
    await (replacesOne ? withUndo(addAll) : addAll());
    finish();
  }

  function finish() {
    draft.discard();
    props.onClose();
  }

  return (
    <Dialog
      wide
      title={t`Paste a tool list`}
      onClose={props.onClose}
      footer={
        <>
          <Button onClick={finish}>{t`Cancel`}</Button>
          <Button variant="primary" disabled={names().length === 0} onClick={add}>
            {t`Add tools`}
          </Button>
        </>
      }
    >
      <TextArea
        label={t`An OpenAI tools array or an MCP tool list`}
        hint={t`Each tool answers “OK” until you edit it. One that you already have keeps its result or script.`}
        class="mono"
        rows={12}
        autofocus
        spellcheck="false"
        placeholder='[{"type": "function", "function": {"name": "find_order", "parameters": {…}}}]'
        value={text()}
        onText={draft.set}
      />
      <FailureView failure={parsed().failure} />
      <Show when={names().length > 0}>
        <Callout tone="success" role="status">
          <strong>{t`Tools found: ${names().length}`}</strong>
          <code>
            {[...names().slice(0, MOST_SHOWN), ...(names().length > MOST_SHOWN ? ["…"] : [])].join(", ")}
          </code>
        </Callout>
      </Show>
      <Show when={skipped().length > 0}>
        <Callout tone="warning" role="status">
          <strong>{t`Tools left out: ${skipped().length}`}</strong>
          <For each={skipped().slice(0, MOST_SHOWN)}>
            {({ label, reason }) => (
              <p>
                <code>{label}</code> {translate(reason)}
              </p>
            )}
          </For>
        </Callout>
      </Show>
    </Dialog>
  );
}
