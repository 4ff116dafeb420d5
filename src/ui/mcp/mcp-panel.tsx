import { ClipboardPaste, Plus } from "lucide";
import { createSignal, createUniqueId, For, Show } from "solid-js";
import { t } from "../i18n/index.ts";
import { onDemand } from "../kit/boundary.tsx";
import { Button } from "../kit/button.tsx";
import { setPageDialog } from "../state/layout.ts";
import { ServerCard } from "./server-card.tsx";
import { servers } from "./servers.ts";
import "./mcp.css";

const ConfigDialog = onDemand(() => import("./config-dialog.tsx"));

export default function McpPanel() {
  const titleId = createUniqueId();
  const [isPasting, setPasting] = createSignal(false);

  return (
    <section class="stack snug" aria-labelledby={titleId}>
      <div class="row wrap">
        <h2 id={titleId} class="eyebrow grow">{t`MCP servers`}</h2>
        <Button small icon={ClipboardPaste} onClick={() => setPasting(true)}>{t`Paste config`}</Button>
        <Button
          small
          icon={Plus}
          onClick={() => setPageDialog({ name: "mcp-server" })}
        >{t`Add server`}</Button>
      </div>
      <Show when={servers()?.length === 0}>
        <p class="hint">{t`Add a server by its address or its command, or paste the config of another client.`}</p>
      </Show>
      <For each={servers()} keyed={(server) => server.id}>
        {(server) => <ServerCard server={server()} />}
      </For>
      {isPasting() && <ConfigDialog onClose={() => setPasting(false)} />}
    </section>
  );
}
