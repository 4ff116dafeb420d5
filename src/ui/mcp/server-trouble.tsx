import { LogIn, SquareTerminal } from "lucide";
import { createMemo, Match, Show, Switch } from "solid-js";
import { worker } from "../../worker/client.ts";
import type { ServerView } from "../../worker/mcp/view.ts";
import { t, translate } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";
import { Callout } from "../kit/callout.tsx";
import { CodeBlock } from "../kit/code-block.tsx";
import { Disclosure } from "../kit/disclosure.tsx";
import { FailureView } from "../kit/failure-view.tsx";
import { statusOf } from "./server-status.ts";

export function openSignIn(url: string | undefined): void {
  if (url) open(url, "_blank", "popup,noopener,noreferrer,width=520,height=720");
}

/** Why a server cannot be used, and what to do about it. */
export function ServerTrouble(props: { server: ServerView; onEdit: () => void }) {
  const status = createMemo(() => statusOf(props.server));
  const retry = () => worker.mcp.restart(props.server.id);

  return (
    <Switch>
      <Match when={status() === "sign-in"}>
        <Callout tone="warning">
          <p>{translate(props.server.failure?.message ?? "")}</p>
          <div class="row wrap">
            <Button
              small
              variant="primary"
              icon={LogIn}
              onClick={() => openSignIn(props.server.signInUrl)}
            >{t`Sign in`}</Button>
            <Button small onClick={props.onEdit}>{t`Use a token instead`}</Button>
          </div>
        </Callout>
      </Match>
      <Match when={status() === "awaiting-bridge"}>
        <Callout tone="warning" icon={SquareTerminal}>
          <p>{t`A page cannot start programs. Run this bridge in a terminal, and the server will come up here.`}</p>
          <CodeBlock text={props.server.startCommand ?? ""} wrap />
          <div class="row">
            <Button small onClick={retry}>{t`Check now`}</Button>
          </div>
        </Callout>
      </Match>
      <Match when={props.server.failure}>
        {(failure) => (
          <>
            <FailureView failure={failure()} quiet>
              <Button small onClick={retry}>{t`Try again`}</Button>
              <Button small onClick={props.onEdit}>{t`Edit`}</Button>
            </FailureView>
            <Show when={props.server.startCommand}>
              {(command) => (
                <Disclosure class="small" summary={t`Bridge command`}>
                  <CodeBlock text={command()} wrap />
                </Disclosure>
              )}
            </Show>
            <Show when={props.server.bridgeCommand}>
              {(command) => (
                <Disclosure class="small" summary={t`If you cannot change the server`} open>
                  <div class="stack tight">
                    <p class="hint">{t`Run this bridge in a terminal. It reaches the server from outside the browser.`}</p>
                    <CodeBlock text={command()} wrap />
                    <div class="row">
                      <Button
                        small
                        onClick={() => worker.mcp.useBridge(props.server.id)}
                      >{t`Use the bridge`}</Button>
                    </div>
                  </div>
                </Disclosure>
              )}
            </Show>
          </>
        )}
      </Match>
    </Switch>
  );
}
