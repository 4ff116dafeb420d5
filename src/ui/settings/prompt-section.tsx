import { RotateCcw } from "lucide";
import { Show, untrack } from "solid-js";
import type { JsonSchema } from "../../agent/json.ts";
import { worker } from "../../worker/client.ts";
import { t, translate } from "../i18n/index.ts";
import { Badge } from "../kit/badge.tsx";
import { Button } from "../kit/button.tsx";
import { Disclosure } from "../kit/disclosure.tsx";
import { JsonField } from "../kit/entry-fields.tsx";
import { Field } from "../kit/field.tsx";
import { createQuery } from "../kit/query.ts";
import { changeSettings, settings, conversationId } from "../state/conversation.ts";
import { conversationDraft } from "../state/conversation-draft.ts";
import { changeWithUndo } from "./replace-settings.ts";
import { Section } from "./section.tsx";

const EXAMPLE_SCHEMA = {
  type: "object",
  properties: { answer: { type: "string" }, confidence: { type: "number", minimum: 0, maximum: 1 } },
  required: ["answer", "confidence"],
};

export function PromptSection() {
  return (
    <Section title={t`Prompt`}>
      <Field label={t`System prompt`}>
        <textarea
          placeholder={t`None`}
          value={settings().systemPrompt}
          onInput={(event) => void changeSettings({ systemPrompt: event.currentTarget.value })}
        />
      </Field>
      <div class="stack tight">
        <Disclosure
          summary={
            <>
              {t`XML template`}
              <Show when={settings().xmlTemplate !== undefined}>
                <Badge tone="accent">{t`Edited`}</Badge>
              </Show>
            </>
          }
        >
          <TemplateEditor />
        </Disclosure>
        <Disclosure
          summary={
            <>
              {t`Structured output`}
              <Show when={settings().outputSchema}>
                <Badge tone="accent">{t`On`}</Badge>
              </Show>
            </>
          }
        >
          <OutputSchemaEditor />
        </Disclosure>
      </div>
    </Section>
  );
}

function TemplateEditor() {
  const original = createQuery(
    () => settings().dialect,
    (dialect) => worker.settings.defaultXmlTemplate(dialect),
  );
  return (
    <div class="stack tight">
      <Field
        label={t`Instructions`}
        hint={t`Follows the system prompt in XML mode. {{tools}} becomes the tools on offer, and {{ending}} the way to end a task.`}
      >
        <textarea
          class="mono"
          spellcheck="false"
          disabled={original() === undefined}
          value={settings().xmlTemplate ?? original() ?? ""}
          onInput={({ currentTarget: { value } }) =>
            void changeSettings({ xmlTemplate: value === original() ? undefined : value })
          }
        />
      </Field>
      <div>
        <Button
          small
          icon={RotateCcw}
          disabled={settings().xmlTemplate === undefined}
          onClick={() => changeWithUndo({ xmlTemplate: undefined }, t`The template is the original again.`)}
        >
          {t`Restore the original`}
        </Button>
      </div>
    </div>
  );
}

function OutputSchemaEditor() {
  // The check takes a moment, in which another conversation may open.
  const id = untrack(conversationId);
  return (
    <div class="stack tight">
      <JsonField
        label={t`Output schema`}
        hint={t`A JSON Schema. Each run then ends with JSON that has been checked against it.`}
        placeholder='{"type": "object", "properties": {…}}'
        value={settings().outputSchema}
        draft={conversationDraft("setting", "outputSchema")}
        findProblem={findSchemaProblem}
        onChange={(outputSchema) => void changeSettings({ outputSchema }, id)}
      />
      <div>
        <Show
          when={settings().outputSchema}
          fallback={
            <Button small onClick={() => void changeSettings({ outputSchema: EXAMPLE_SCHEMA })}>
              {t`Start from an example`}
            </Button>
          }
        >
          <Button
            small
            onClick={() => changeWithUndo({ outputSchema: undefined }, t`The output schema is removed.`)}
          >
            {t`Remove the schema`}
          </Button>
        </Show>
      </div>
    </div>
  );
}

async function findSchemaProblem(schema: JsonSchema): Promise<string | undefined> {
  const problem = await worker.settings.outputSchemaProblem(schema);
  return problem && translate(problem);
}
