import type { JSX } from "@solidjs/web";
import { Ellipsis, LogOut, Pencil, RotateCw, Trash2 } from "lucide";
import { createMemo, createSignal, Show } from "solid-js";
import type { Catalog } from "../../mcp/catalog.ts";
import { worker } from "../../worker/client.ts";
import type { ServerView, StoredServer } from "../../worker/mcp/view.ts";
import { t } from "../i18n/index.ts";
import { Badge } from "../kit/badge.tsx";
import { onDemand } from "../kit/boundary.tsx";
import { eraseDrafts } from "../kit/draft.ts";
import { Menu, type MenuItem } from "../kit/menu.tsx";
import { reportFailure, toastWithUndo } from "../kit/toast.ts";
import { Toggle } from "../kit/toggle.tsx";
import { shortAddress, STATUSES, statusOf } from "./server-status.ts";
import { ServerTrouble } from "./server-trouble.tsx";

const ServerDialog = onDemand(() => import("./server-dialog.tsx"));

export function ServerCard(props: { server: ServerView; children?: JSX.Element }) {
  const [editing, setEditing] = createSignal<StoredServer>();
  const status = createMemo(() => STATUSES[statusOf(props.server)]);
  const edit = () => void worker.mcp.settings(props.server.id).then(setEditing, reportFailure);

  function items(): MenuItem[] {
    const { id, enabled, isSignedIn } = props.server;
    return [
      { label: t`Edit`, icon: Pencil, onSelect: edit },
      {
        label: t`Start a new session`,
        icon: RotateCw,
        disabled: !enabled,
        onSelect: () => worker.mcp.restart(id),
      },
      ...(isSignedIn ? [{ label: t`Sign out`, icon: LogOut, onSelect: () => worker.mcp.signOut(id) }] : []),
      {
        label: t`Remove`,
        icon: Trash2,
        danger: true,
        separated: true,
        onSelect: () => remove(id),
      },
    ];
  }

  return (
    <div class="mcp-server card stack snug" role="group" aria-label={t`Server ${props.server.name}`}>
      <div>
        <div class="row">
          <strong class="truncate">{props.server.name}</strong>
          <span class="grow" role="status">
            <Badge tone={status().tone}>{status().label()}</Badge>
          </span>
          <span class="mcp-actions row">
            <Menu
              small
              iconOnly
              icon={Ellipsis}
              label={t`Actions for ${props.server.name}`}
              items={items()}
            />
          </span>
          <Toggle
            hideLabel
            label={t`Use ${props.server.name}`}
            checked={props.server.enabled}
            onChange={(enabled) => void worker.mcp.change(props.server.id, { enabled }).catch(reportFailure)}
          />
        </div>
        <p class="mono muted truncate">{shortAddress(props.server.url)}</p>
        <Show when={props.server.catalog}>{(catalog) => <p class="hint">{summaryOf(catalog())}</p>}</Show>
      </div>
      <ServerTrouble server={props.server} onEdit={edit} />
      {props.children}
      <Show when={editing()} keyed>
        {(saved) => <ServerDialog saved={saved} onClose={() => setEditing(undefined)} />}
      </Show>
    </div>
  );
}

async function remove(id: string): Promise<void> {
  const removed = await worker.mcp.settings(id);
  await worker.mcp.remove(id);
  toastWithUndo(
    t`Removed ${removed.name}.`,
    () => worker.mcp.restore(removed),
    () => eraseDrafts(id),
  );
}

function summaryOf({ protocolVersion, transport, tools, resources, templates, prompts }: Catalog): string {
  const readable = resources.length + templates.length;
  return [
    tools.length === 1 ? t`1 tool` : t`${tools.length} tools`,
    readable > 0 && (readable === 1 ? t`1 resource` : t`${readable} resources`),
    prompts.length > 0 && (prompts.length === 1 ? t`1 prompt` : t`${prompts.length} prompts`),
    protocolVersion,
    transport === "sse" && "SSE",
  ]
    .filter(Boolean)
    .join(" · ");
}
