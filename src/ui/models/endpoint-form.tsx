import { createMemo, createSignal, Show } from "solid-js";
import type { Failure } from "../../agent/failure.ts";
import type { EndpointChoice } from "../../worker/endpoints/endpoint-models.ts";
import { t } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";
import { DiscardButton } from "../kit/discard-button.tsx";
import { Disclosure } from "../kit/disclosure.tsx";
import { failureOf } from "../kit/failure-of.ts";
import { FailureView } from "../kit/failure-view.tsx";
import { Field } from "../kit/field.tsx";
import { RememberToggle } from "../kit/remember-toggle.tsx";
import { ApiField } from "./api-field.tsx";
import { createEndpointDraft, type EndpointDraft } from "./endpoint-draft.ts";
import { ModelField } from "./model-field.tsx";
import { ProviderGrid } from "./provider-grid.tsx";
import { RecentEndpoints } from "./recent-endpoints.tsx";

export function EndpointForm(props: { value?: EndpointChoice; onChoose: (choice: EndpointChoice) => void }) {
  const draft = createEndpointDraft(() => props.value);
  const [refusal, setRefusal] = createSignal<Failure>();

  async function submit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    try {
      props.onChoose(await draft.adopt());
    } catch (thrown) {
      setRefusal(failureOf(thrown));
    }
  }

  return (
    <form class="stack" onSubmit={(event) => void submit(event)} onInput={() => setRefusal(undefined)}>
      <RecentEndpoints current={props.value} onChoose={(choice) => props.onChoose(choice)} />
      <ProviderGrid draft={draft} />
      <div class="endpoint-columns">
        <div class="stack">
          <Field label={t`Base URL`}>
            <input
              class="mono"
              inputmode="url"
              required
              autocomplete="off"
              autocapitalize="off"
              spellcheck="false"
              placeholder="https://example.com/v1"
              value={draft.baseUrl()}
              onInput={(event) => draft.changeAddress(event.currentTarget.value)}
              onChange={() => void draft.listIfReady()}
            />
          </Field>
          <ApiField value={draft.api()} onChange={draft.changeApi} />
          <SecretFields draft={draft} />
        </div>
        <ModelField draft={draft} />
      </div>
      <FailureView failure={refusal()} />
      <div class="picker-submit row">
        <DiscardButton draft={draft.typed} />
        <Button type="submit" variant="primary">{t`Use this model`}</Button>
      </div>
    </form>
  );
}

function SecretFields(props: { draft: EndpointDraft }) {
  const secrets = () => props.draft.secrets();
  const keyHint = () => {
    const origin = props.draft.origin();
    return origin
      ? t`Sent only to ${origin}, and never exported.`
      : t`Choose a provider or enter a base URL first.`;
  };
  // Stays true, so that the fold does not close on the user who empties it.
  const hadHeaders = createMemo<boolean>((had) => had || secrets().headerLines !== "");
  const wantsKey = () => props.draft.preset() !== undefined && !props.draft.preset()?.local;

  return (
    <>
      <Field label={t`API key`} hint={keyHint()}>
        <input
          class="mono"
          type="password"
          autocomplete="off"
          placeholder={wantsKey() ? undefined : t`Optional`}
          disabled={!props.draft.origin()}
          value={secrets().apiKey}
          onInput={(event) => props.draft.changeSecrets({ apiKey: event.currentTarget.value })}
          onChange={() => void props.draft.listIfReady()}
        />
      </Field>
      <Disclosure class="small" summary={t`Extra headers`} open={hadHeaders()}>
        <Field label={t`Headers`} hint={t`One on each line. They are kept and sent like the key.`}>
          <textarea
            class="mono"
            rows={2}
            spellcheck="false"
            placeholder="X-Title: My agent"
            disabled={!props.draft.origin()}
            value={secrets().headerLines}
            onInput={(event) => props.draft.changeSecrets({ headerLines: event.currentTarget.value })}
            onChange={() => void props.draft.listIfReady()}
          />
        </Field>
      </Disclosure>
      <Show when={secrets().apiKey || secrets().headerLines}>
        <RememberToggle
          checked={secrets().remember}
          onChange={(remember) => props.draft.changeSecrets({ remember })}
        />
      </Show>
    </>
  );
}
