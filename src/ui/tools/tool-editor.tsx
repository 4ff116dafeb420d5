import { createMemo, createSignal, createUniqueId, Show, untrack } from "solid-js";
import type { UserTool } from "../../agent/settings.ts";
import type { DraftProblems, ToolDraft } from "../../tools/user/read-draft.ts";
import { toolKey, worker } from "../../worker/client.ts";
import { t, translate } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";
import { Dialog } from "../kit/dialog.tsx";
import { Field, TextArea, TextField } from "../kit/field.tsx";
import { createQuery } from "../kit/query.ts";
import { Segmented } from "../kit/segmented.tsx";
import { reportFailure } from "../kit/toast.ts";
import { Toggle } from "../kit/toggle.tsx";
import { conversationId } from "../state/conversation.ts";
import { editorDraft } from "../state/conversation-draft.ts";
import "../schema-form/schema-form.css";

const STARTER_SCHEMA = `{
  "type": "object",
  "properties": {
    "query": { "type": "string" }
  },
  "required": ["query"]
}`;

/** Both bodies are kept, so that a look at the other kind loses nothing. */
function fieldsOf(tool: UserTool | undefined) {
  return {
    name: tool?.name ?? "",
    description: tool?.description ?? "",
    schemaText: tool ? JSON.stringify(tool.inputSchema, null, 2) : STARTER_SCHEMA,
    readOnly: tool?.readOnly ?? false,
    kind: tool?.body.kind ?? "canned",
    result: tool?.body.kind === "canned" ? tool.body.result : "",
    source: tool?.body.kind === "script" ? tool.body.source : "",
  };
}

type Fields = ReturnType<typeof fieldsOf>;

/** Without `tool`, it writes a new one. */
export default function ToolEditor(props: { tool?: UserTool; onClose: () => void }) {
  const former = untrack(() => props.tool);
  const formerKey = former && toolKey(former);
  const formId = createUniqueId();
  const typed = editorDraft<Fields>("tool", formerKey ?? "");
  const fields = () => typed.value() ?? fieldsOf(former);
  const [tried, setTried] = createSignal(false);
  const [saving, setSaving] = createSignal(false);

  const draft = createMemo((): ToolDraft => {
    const { kind, result, source, ...definition } = fields();
    return { ...definition, body: kind === "canned" ? { kind, result } : { kind, source } };
  });
  const checked = createQuery(
    draft,
    (current) => worker.tools.checkDraft(conversationId(), current, formerKey),
    { pauseMs: 300 },
  );
  const [problems, setProblems] = createSignal((): DraftProblems => checked() ?? {});

  const change = (changed: Partial<Fields>) => typed.set({ ...fields(), ...changed });
  const typing = (name: keyof Fields) => (text: string) => change({ [name]: text });
  const problem = (name: keyof DraftProblems) => translate(problems()[name] ?? "");

  function finish() {
    typed.discard();
    props.onClose();
  }

  async function save() {
    setTried(true);
    setSaving(true);
    const found = await worker.tools
      .saveDraft(conversationId(), draft(), formerKey)
      .finally(() => setSaving(false));
    if (found) setProblems(found);
    else finish();
  }

  return (
    <Dialog
      wide
      title={former ? t`Edit ${former.name}` : t`Write a tool`}
      onClose={props.onClose}
      footer={
        <>
          <Button onClick={finish}>{t`Cancel`}</Button>
          <Button type="submit" form={formId} variant="primary" busy={saving()}>{t`Save tool`}</Button>
        </>
      }
    >
      <form
        id={formId}
        class="tool-editor"
        onSubmit={(event) => {
          event.preventDefault();
          save().catch(reportFailure);
        }}
      >
        <div class="stack">
          <TextField
            label={t`Name`}
            error={tried() || fields().name ? problem("name") : undefined}
            class="mono"
            autofocus
            autocomplete="off"
            spellcheck="false"
            placeholder="find_order"
            value={fields().name}
            onText={typing("name")}
          />
          <TextArea
            label={t`Description`}
            hint={t`The model decides from this when to call it.`}
            class="growing"
            value={fields().description}
            onText={typing("description")}
          />
          <TextArea
            label={t`Input schema`}
            error={problem("schema")}
            hint={t`JSON Schema. Leave it empty for no parameters.`}
            class="mono growing"
            spellcheck="false"
            value={fields().schemaText}
            onText={typing("schemaText")}
          />
        </div>
        <div class="stack">
          <Segmented
            label={t`What a call does`}
            options={[
              { value: "canned", label: t`Canned result` },
              { value: "script", label: "JavaScript" },
            ]}
            value={fields().kind}
            onChange={(kind) => change({ kind })}
          />
          <Show
            when={fields().kind === "script"}
            fallback={
              <Field class="tool-body" label={t`Result`} hint={t`Every call gets this text.`}>
                <textarea
                  class="mono"
                  spellcheck="false"
                  placeholder='{"status": "shipped"}'
                  value={fields().result}
                  onInput={(event) => change({ result: event.currentTarget.value })}
                />
              </Field>
            }
          >
            <Field
              class="tool-body"
              label={t`Script`}
              error={problem("script")}
              hint={t`The arguments are in “input”. Return the result, or throw. There is no network.`}
            >
              <textarea
                class="mono"
                spellcheck="false"
                placeholder="return input.query.toUpperCase();"
                value={fields().source}
                onInput={(event) => change({ source: event.currentTarget.value })}
              />
            </Field>
          </Show>
          <Toggle
            label={t`Read-only`}
            hint={t`Offered in Plan mode too.`}
            checked={fields().readOnly}
            onChange={(readOnly) => change({ readOnly })}
          />
        </div>
      </form>
    </Dialog>
  );
}
