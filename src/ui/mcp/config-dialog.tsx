import { createEffect, createSignal, createUniqueId, For, Show } from "solid-js";
import type { Failure } from "../../agent/failure.ts";
import type { ImportedConfig } from "../../mcp/config/read-config.ts";
import type { ConfiguredServer } from "../../mcp/config/read-entry.ts";
import { worker } from "../../worker/client.ts";
import { t } from "../i18n/index.ts";
import { Badge } from "../kit/badge.tsx";
import { Button } from "../kit/button.tsx";
import { Callout } from "../kit/callout.tsx";
import { Dialog } from "../kit/dialog.tsx";
import { draftOf, neverStored } from "../kit/draft.ts";
import { failureOf } from "../kit/failure-of.ts";
import { FailureView } from "../kit/failure-view.tsx";
import { TextArea, TextField } from "../kit/field.tsx";
import { RememberToggle } from "../kit/remember-toggle.tsx";

const EXAMPLE = `{\n  "mcpServers": {\n    "weather": { "url": "http://127.0.0.1:3002/mcp" }\n  }\n}`;

/** Shows what a pasted config holds. Nothing is sent anywhere until the user adds it. */
export default function ConfigDialog(props: { onClose: () => void }) {
  const formId = createUniqueId();
  const [config, setConfig] = createSignal<ImportedConfig & { knownAs: (string | undefined)[] }>();
  const [failure, setFailure] = createSignal<Failure>();
  const [skipped, setSkipped] = createSignal<number[]>([]);
  const [values, setValues] = createSignal<Record<string, string>>({});
  const [remember, setRemember] = createSignal(false);
  const draft = draftOf<string>(["new server", "pasted config"], neverStored);
  const text = () => draft.value() ?? "";

  const chosen = () => [...(config()?.servers.keys() ?? [])].filter((index) => !skipped().includes(index));
  const needed = () =>
    config()?.placeholders.filter(({ usedBy }) => usedBy.some((index) => chosen().includes(index))) ?? [];
  const hasSecrets = () =>
    config()?.servers.some(
      (server, index) =>
        !skipped().includes(index) &&
        server.kind === "remote" &&
        (Object.keys(server.headers ?? {}).length > 0 || server.oauthClient?.secret !== undefined),
    );
  const fail = (thrown: unknown) => setFailure(failureOf(thrown));

  async function read(pasted: string) {
    const [outcome] = await Promise.allSettled([pasted.trim() ? worker.mcp.readConfig(pasted) : undefined]);
    if (pasted !== text()) return;
    setSkipped([]);
    setConfig(outcome.status === "fulfilled" ? outcome.value : undefined);
    setFailure(outcome.status === "rejected" ? failureOf(outcome.reason) : undefined);
  }

  createEffect(text, (pasted) => void read(pasted));

  function submit(event: SubmitEvent) {
    event.preventDefault();
    const filled = needed().map(({ id, fallback = "" }) => [id, values()[id]?.trim() || fallback] as const);
    worker.mcp
      .addFromConfig(text(), Object.fromEntries(filled), chosen(), remember())
      .then(draft.discard)
      .then(props.onClose, fail);
  }

  return (
    <Dialog
      title={t`Paste an MCP config`}
      onClose={props.onClose}
      footer={
        <Button type="submit" form={formId} variant="primary" disabled={chosen().length === 0}>
          {chosen().length > 1 ? t`Add ${chosen().length} servers` : t`Add`}
        </Button>
      }
    >
      <form id={formId} class="stack" onSubmit={submit}>
        <TextArea
          label={t`Config`}
          hint={t`From Claude, Cursor, VS Code, Cline, Windsurf, Gemini CLI or Zed. Approvals in it are ignored.`}
          class="mono"
          rows="9"
          autofocus
          spellcheck="false"
          placeholder={EXAMPLE}
          value={text()}
          onText={draft.set}
        />
        <For each={config()?.servers} keyed={false}>
          {(server, index) => (
            <label class="mcp-choice row">
              <input
                type="checkbox"
                checked={!skipped().includes(index)}
                onChange={({ currentTarget: { checked } }) =>
                  setSkipped((earlier) =>
                    checked ? earlier.filter((other) => other !== index) : [...earlier, index],
                  )
                }
              />
              <span class="grow">
                <span class="row wrap">
                  <strong>{server().name}</strong>
                  {!server().enabled && <Badge>{t`Off`}</Badge>}
                  <Show when={config()?.knownAs[index]}>
                    {(name) => <Badge>{t`Already here as ${name()}`}</Badge>}
                  </Show>
                  {server().kind === "stdio" && <Badge tone="warning">{t`Needs a bridge`}</Badge>}
                </span>
                <span class="mono muted prewrap">{placeOf(server())}</span>
              </span>
            </label>
          )}
        </For>
        <Show when={config()?.unreadable.join(", ")}>
          {(names) => (
            <Callout tone="warning">{t`Left out, for lack of an address or a command: ${names()}`}</Callout>
          )}
        </Show>
        <For each={needed()} keyed={({ id }) => id}>
          {(placeholder) => (
            <TextField
              label={placeholder().id}
              hint={placeholder().description ?? t`The config leaves this value to its client.`}
              type="password"
              autocomplete="off"
              required={placeholder().fallback === undefined}
              placeholder={placeholder().fallback}
              value={values()[placeholder().id] ?? ""}
              onText={(text) => setValues({ ...values(), [placeholder().id]: text })}
            />
          )}
        </For>
        <Show when={hasSecrets()}>
          <RememberToggle checked={remember()} onChange={setRemember} />
        </Show>
        <FailureView failure={failure()} />
      </form>
    </Dialog>
  );
}

function placeOf(server: ConfiguredServer): string {
  return server.kind === "remote" ? server.url : [server.launch.command, ...server.launch.args].join(" ");
}
