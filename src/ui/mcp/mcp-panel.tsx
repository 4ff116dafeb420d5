import { ClipboardPaste, Plus } from "lucide";
import { createSignal, createUniqueId, For, Show } from "solid-js";
import { t } from "../i18n/index.ts";
import { onDemand } from "../kit/boundary.tsx";
import { Button } from "../kit/button.tsx";
import { ServerCard } from "./server-card.tsx";
import { servers } from "./servers.ts";
import "./mcp.css";

const ServerDialog = onDemand(() => import("./server-dialog.tsx"));
const ConfigDialog = onDemand(() => import("./config-dialog.tsx"));

export default function McpPanel() {
  const titleId = createUniqueId();
  const [dialog, setDialog] = createSignal<"add" | "paste">();
  const close = () => setDialog(undefined);

  return (
    <section class="stack snug" aria-labelledby={titleId}>
      <div class="row wrap">
        <h2 id={titleId} class="eyebrow grow">{t`MCP servers`}</h2>
        <Button small icon={ClipboardPaste} onClick={() => setDialog("paste")}>{t`Paste config`}</Button>
        <Button small icon={Plus} onClick={() => setDialog("add")}>{t`Add server`}</Button>
      </div>
      <Show when={servers()?.length === 0}>
        <p class="hint">{t`Add a server by its address or its command, or paste the config of another client.`}</p>
      </Show>
      <For each={servers()} keyed={(server) => server.id}>
        {(server) => <ServerCard server={server()} />}
      </For>
      {dialog() === "add" && <ServerDialog onClose={close} />}
      {dialog() === "paste" && <ConfigDialog onClose={close} />}
    </section>
  );
}
