import { Unplug } from "lucide";
import { createSignal, Match, Show, Switch, untrack } from "solid-js";
import { worker } from "../../worker/client.ts";
import type { MissingServer } from "../../worker/transfer/servers/missing-servers.ts";
import { t } from "../i18n/index.ts";
import { createAction } from "../kit/action.ts";
import { Button } from "../kit/button.tsx";
import { Callout } from "../kit/callout.tsx";
import { draftOf, mayHoldKey } from "../kit/draft.ts";
import { FailureView } from "../kit/failure-view.tsx";
import { openPanel } from "../state/layout.ts";
import "./transfer.css";

function headline({ name, toolCount, state }: MissingServer): string {
  const tools = toolCount === 1 ? t`1 tool` : t`${toolCount} tools`;
  if (state === "off")
    return t`This conversation used ${tools} of the server ${name}, which is switched off.`;
  if (state === "different")
    return t`This conversation used ${tools} of the server ${name}, which the server of that name here does not have.`;
  return t`This conversation used ${tools} of the server ${name}, which is not connected.`;
}

export default function MissingServerNotice(props: { id: string; server: MissingServer }) {
  const [id, name] = untrack(() => [props.id, props.server.name]);
  const [isReconnecting, setReconnecting] = createSignal(false);
  const typed = draftOf<string>([id, "server address", name], (text) =>
    mayHoldKey(text) ? undefined : text,
  );
  // A bridge's address means nothing on another computer.
  const address = () => typed.value() ?? (props.server.bridged ? "" : (props.server.url ?? ""));
  const action = createAction();
  const connect = (url?: string) => action.run(worker.handover.connect(id, name, url).then(typed.discard));

  return (
    <Show
      when={!props.server.isRecorded || isReconnecting()}
      fallback={
        <div class="row wrap hint" role="status">
          <p>{t`The tools of ${name} give canned results, as recorded in this conversation.`}</p>
          <Button
            small
            variant="ghost"
            onClick={() =>
              props.server.state === "hidden" ? worker.handover.connect(id, name) : setReconnecting(true)
            }
          >{t`Use the real server`}</Button>
        </div>
      }
    >
      <Callout tone="warning" icon={Unplug} role="status">
        <strong>{headline(props.server)}</strong>
        <Show when={props.server.lookAlike}>
          {(other) => (
            <div class="row wrap">
              <p class="missing-server-wide">{t`Your server ${other().name} has ${other().toolCount} of them. The calls in this conversation fit it once it is called ${name}.`}</p>
              <Button
                small
                onClick={() => action.run(worker.handover.useLookAlike(id, name, other().id))}
              >{t`Rename ${other().name} to ${name}`}</Button>
            </div>
          )}
        </Show>
        <Show when={props.server.state === "absent"}>
          <form
            class="row wrap"
            onSubmit={(event) => {
              event.preventDefault();
              connect(address());
            }}
          >
            <input
              class="mono missing-server-wide"
              aria-label={t`Address of ${name}`}
              placeholder="http://127.0.0.1:3001/mcp"
              spellcheck="false"
              value={address()}
              onInput={(event) => typed.set(event.currentTarget.value)}
            />
            <Button
              type="submit"
              variant="primary"
              busy={action.busy()}
              disabled={!address().trim()}
            >{t`Connect to ${name}`}</Button>
          </form>
          <p class="muted">
            {props.server.bridged
              ? t`It ran behind a bridge, whose command stayed with its owner. Enter its address, or add its command under Tools.`
              : t`Nothing is sent to this address until you connect.`}
          </p>
        </Show>
        <FailureView failure={action.failure()} />
        <div class="row wrap">
          <Switch>
            <Match when={props.server.state === "off"}>
              <Button small variant="primary" onClick={() => connect()}>{t`Switch it on`}</Button>
            </Match>
            <Match when={props.server.state === "different" || props.server.bridged}>
              <Button small onClick={() => openPanel("tools")}>{t`Show the servers`}</Button>
            </Match>
          </Switch>
          <Button
            small
            title={t`Each tool gives its last result in this conversation, marked as canned.`}
            onClick={() => worker.handover.useRecorded(id, name).then(() => setReconnecting(false))}
          >{t`Use the recorded results`}</Button>
          <Button
            small
            variant="ghost"
            onClick={() => worker.handover.goWithout(id, name)}
          >{t`Go on without them`}</Button>
        </div>
      </Callout>
    </Show>
  );
}
