import { ScanSearch } from "lucide";
import { createUniqueId, For, Show } from "solid-js";
import type { ServerView } from "../../worker/mcp/view.ts";
import { t } from "../i18n/index.ts";
import { Badge } from "../kit/badge.tsx";
import { Button } from "../kit/button.tsx";
import { countOf, toneOf } from "../server/severity.ts";
import { openServer } from "../server/state.ts";
import { AddServerButtons } from "./add-server-buttons.tsx";
import { ServerCard } from "./server-card.tsx";
import { servers } from "./servers.ts";
import "./mcp.css";

export default function McpPanel() {
  const titleId = createUniqueId();
  return (
    <section class="stack snug" aria-labelledby={titleId}>
      <div class="row wrap">
        <h2 id={titleId} class="eyebrow grow">{t`MCP servers`}</h2>
        <AddServerButtons />
      </div>
      <Show when={servers()?.length === 0}>
        <p class="hint">{t`Add a server by its address or its command, or paste the config of another client.`}</p>
      </Show>
      <For each={servers()} keyed={(server) => server.id}>
        {(server) => (
          <ServerCard server={server()}>
            <PageLinks server={server()} />
          </ServerCard>
        )}
      </For>
    </section>
  );
}

function PageLinks(props: { server: ServerView }) {
  const openAudit = () => openServer(props.server.id, "audit");
  return (
    <div class="row wrap">
      <Button small icon={ScanSearch} class="mcp-look" onClick={() => openServer(props.server.id)}>
        <span class="truncate">{t`Look into ${props.server.name}`}</span>
      </Button>
      <Show when={props.server.findings}>
        {(findings) => (
          <button type="button" class="mcp-count" onClick={openAudit}>
            <Badge tone={toneOf(findings())}>{countOf(findings())}</Badge>
          </button>
        )}
      </Show>
      <Show when={props.server.catalog?.flaws.length}>
        {(count) => (
          <button type="button" class="mcp-count" onClick={openAudit}>
            <Badge tone="warning">{t`Left out: ${count()}`}</Badge>
          </button>
        )}
      </Show>
    </div>
  );
}
