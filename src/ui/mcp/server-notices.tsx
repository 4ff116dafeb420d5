import { LogIn } from "lucide";
import { For, Show } from "solid-js";
import { t, translate } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";
import { Callout } from "../kit/callout.tsx";
import { openPanel } from "../state/layout.ts";
import { openSignIn } from "./server-trouble.tsx";
import { servers } from "./servers.ts";
import "./mcp.css";

/** Beside the composer, so that nobody wonders why a model ignores tools that it was never offered. */
export default function ServerNotices() {
  const failing = () => servers()?.filter(({ failure }) => failure) ?? [];
  return (
    <Show when={failing().length > 0}>
      <Callout tone="warning" role="status">
        <div class="mcp-notice row wrap">
          <p class="grow">
            {failing().length === 1
              ? translate(failing()[0]?.failure?.message ?? "")
              : t`${failing().length} MCP servers cannot be used, so the model lacks their tools.`}
          </p>
          <For each={failing().filter(({ signInUrl }) => signInUrl)} keyed={(server) => server.id}>
            {(server) => (
              <Button
                small
                icon={LogIn}
                onClick={() => openSignIn(server().signInUrl)}
              >{t`Sign in to ${server().name}`}</Button>
            )}
          </For>
          <Button small onClick={() => openPanel("tools")}>{t`Show the fix`}</Button>
        </div>
      </Callout>
    </Show>
  );
}
