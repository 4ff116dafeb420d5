import { createMemo, createSignal, createUniqueId, Show, untrack } from "solid-js";
import { worker } from "../../worker/client.ts";
import type { StoredServer } from "../../worker/mcp/view.ts";
import { t } from "../i18n/index.ts";
import { createAction } from "../kit/action.ts";
import { Boundary } from "../kit/boundary.tsx";
import { Button } from "../kit/button.tsx";
import { Dialog } from "../kit/dialog.tsx";
import { DiscardButton } from "../kit/discard-button.tsx";
import { Disclosure } from "../kit/disclosure.tsx";
import { draftOf, mayHoldKey } from "../kit/draft.ts";
import { FailureView } from "../kit/failure-view.tsx";
import { TextArea, TextField } from "../kit/field.tsx";
import { RememberToggle } from "../kit/remember-toggle.tsx";
import { Segmented } from "../kit/segmented.tsx";
import { Toggle } from "../kit/toggle.tsx";
import { chooseServer } from "../server/state.ts";
import {
  configOf,
  fieldsOf,
  hasSecrets,
  NO_CREDENTIALS,
  originOf,
  readHeaders,
  type ServerFields,
} from "./server-fields.ts";

/** Adds a server, or edits the `saved` one. */
export default function ServerDialog(props: { saved?: StoredServer; onClose: () => void }) {
  const formId = createUniqueId();
  const [kind, setKind] = createSignal<"address" | "command">(() =>
    props.saved?.commandLine === undefined ? "address" : "command",
  );
  const draft = draftOf<Partial<ServerFields>>(
    [untrack(() => props.saved?.id) ?? "new server", "config"],
    withoutSecrets,
  );
  const edits = () => draft.value() ?? {};
  const action = createAction();
  const [chosenToRemember, setRemember] = createSignal<boolean>();
  const [wasTried, setTried] = createSignal(false);

  const saved = createMemo(() => fieldsOf(props.saved ?? { name: "", url: "" }));
  const hasMoved = createMemo(
    () => Boolean(props.saved) && originOf(edits().url ?? saved().url) !== originOf(saved().url),
  );
  const fields = createMemo(() => ({ ...saved(), ...(hasMoved() && NO_CREDENTIALS), ...edits() }));
  const remember = () => chosenToRemember() ?? props.saved?.remember ?? hasSecrets(saved());
  const badLine = () => (kind() === "address" ? readHeaders(fields().headers).badLine : undefined);

  const control = (name: Exclude<keyof ServerFields, "handshakeOnly">) => ({
    get value() {
      return fields()[name];
    },
    autocomplete: "off" as const,
    spellcheck: "false" as const,
    onText: (text: string) => draft.set({ ...edits(), [name]: text }),
  });

  function submit(event: SubmitEvent) {
    event.preventDefault();
    setTried(true);
    if (badLine()) return;
    const config = { ...configOf(fields()), remember: remember() };
    const { name, timeoutMs, handshakeOnly } = config;
    const draftOfKind =
      kind() === "address"
        ? config
        : { name, timeoutMs, handshakeOnly, commandLine: fields().commandLine.trim() };
    const saving = props.saved
      ? worker.mcp.change(props.saved.id, draftOfKind)
      : worker.mcp.add(draftOfKind).then(chooseServer);
    action.run(saving.then(draft.discard).then(props.onClose));
  }

  return (
    <Dialog
      title={props.saved ? t`Edit ${props.saved.name}` : t`Add an MCP server`}
      onClose={props.onClose}
      footer={
        <>
          <DiscardButton draft={draft} />
          <Button type="submit" form={formId} variant="primary" busy={action.busy()}>
            {props.saved ? t`Save` : t`Add`}
          </Button>
        </>
      }
    >
      <form id={formId} class="stack" onSubmit={submit}>
        <Show when={!props.saved || props.saved.startCommand}>
          <Segmented
            label={t`How the server is reached`}
            value={kind()}
            onChange={setKind}
            options={[
              { value: "address", label: "HTTP" },
              { value: "command", label: "stdio" },
            ]}
          />
        </Show>
        <Show
          when={kind() === "address"}
          fallback={
            <TextField
              label={t`Command`}
              hint={
                props.saved
                  ? t`Another command gets a new bridge, and its tools ask for approval again.`
                  : t`You get a one-line bridge that runs it on this computer.`
              }
              class="mono"
              required
              placeholder="uv run server.py"
              {...control("commandLine")}
            />
          }
        >
          <TextField
            label={t`Server URL`}
            hint={
              hasMoved()
                ? t`The saved credentials belong to the old address, and will be dropped.`
                : t`Streamable HTTP or SSE. The protocol version is negotiated.`
            }
            class="mono"
            required
            autofocus
            inputmode="url"
            placeholder="http://127.0.0.1:3001/mcp"
            {...control("url")}
          />
        </Show>
        <TextField
          label={t`Name`}
          hint={t`What the model calls this server. Left empty, it is made up.`}
          {...control("name")}
        />
        <Show when={kind() === "address"}>
          <TextField
            label={t`Bearer token`}
            hint={t`Leave it empty if the server is open, or if it signs you in.`}
            type="password"
            {...control("token")}
          />
          <TextArea
            label={t`Headers`}
            hint={t`One on each line. Like the token, they go only to this server.`}
            error={
              wasTried() && badLine()
                ? t`Line ${badLine() ?? 0} has no colon. Write it as Name: value.`
                : undefined
            }
            class="mono"
            rows="2"
            placeholder="X-Api-Key: …"
            {...control("headers")}
          />
        </Show>
        <Disclosure summary={t`Version, timeout and OAuth client`}>
          <div class="stack">
            <Toggle
              label={t`Keep to the 2025 handshake`}
              hint={t`Shows the server as older clients see it, even if it speaks 2026-07-28.`}
              checked={fields().handshakeOnly}
              onChange={(handshakeOnly) => draft.set({ ...edits(), handshakeOnly })}
            />
            <TextField
              label={t`Timeout in seconds`}
              hint={t`How long a call may go without progress.`}
              type="number"
              min="0.001"
              step="any"
              placeholder="60"
              {...control("timeoutSeconds")}
            />
            <Show when={kind() === "address"}>
              <TextField
                label={t`OAuth client id`}
                hint={t`Only for a server that registers no clients by itself. It may be the URL of a client metadata document.`}
                class="mono"
                {...control("clientId")}
              />
              <TextField label={t`OAuth client secret`} type="password" {...control("clientSecret")} />
              <Boundary inline>
                <RedirectAddress />
              </Boundary>
            </Show>
          </div>
        </Disclosure>
        <Show when={kind() === "address" && !props.saved?.startCommand && hasSecrets(fields())}>
          <RememberToggle checked={remember()} onChange={setRemember} />
        </Show>
        <FailureView failure={action.failure()} />
      </form>
    </Dialog>
  );
}

/** A command line may set a key, and an address may carry one. */
function withoutSecrets({ name, url = "", timeoutSeconds, handshakeOnly, clientId }: Partial<ServerFields>) {
  return { name, timeoutSeconds, handshakeOnly, clientId, ...(url !== "" && !mayHoldKey(url) && { url }) };
}

function RedirectAddress() {
  const url = createMemo(() => worker.mcp.callbackUrl());
  return <p class="hint prewrap">{t`Register this redirect address for the client: ${url()}`}</p>;
}
