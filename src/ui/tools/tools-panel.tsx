import { ChevronRight, ClipboardPaste, Plus } from "lucide";
import { createMemo, createSignal, createUniqueId, For, lazy, Show } from "solid-js";
import { changesWords, settingKey } from "../../worker/client.ts";
import type { ToolEntry } from "../../worker/tools/view.ts";
import { t } from "../i18n/index.ts";
import { Badge } from "../kit/badge.tsx";
import { Boundary, onDemand } from "../kit/boundary.tsx";
import { Button } from "../kit/button.tsx";
import { formatCount } from "../kit/format.ts";
import { Icon } from "../kit/icon.tsx";
import { createPaging } from "../kit/paging.tsx";
import { Toggle } from "../kit/toggle.tsx";
import { settings } from "../state/conversation.ts";
import { createToolEntries, switchTools } from "./tool-entries.ts";
import { groupTools, isOffered, isOn, type ToolGroup } from "./tool-groups.ts";
import "./tools-panel.css";

const ToolEditor = onDemand(() => import("./tool-editor.tsx"));
const PasteTools = onDemand(() => import("./paste-tools.tsx"));

/** With fewer tools than this, a filter is only clutter. */
const FILTER_FROM = 16;
const ROWS_PER_STEP = 100;

export default function ToolsPanel() {
  const inBrowser = createToolEntries("browser");
  const served = createToolEntries("mcp");
  const entries = createMemo(() => [...inBrowser(), ...served()]);
  const offered = createMemo(() => entries().filter((entry) => isOffered(entry, settings())));
  const [query, setQuery] = createSignal("");

  return (
    <div class="stack" hidden={inBrowser().length === 0}>
      <p class="row wrap numeric">
        <strong class="grow">{t`The model is offered ${offered().length} of ${entries().length} tools`}</strong>
        <span class="tools-cost" title={t`An estimate of what their definitions add to every request`}>
          {t`~${formatCount(tokensOf(offered()))} tokens`}
        </span>
      </p>
      <Show when={entries().length >= FILTER_FROM || query()}>
        <input
          type="search"
          aria-label={t`Filter tools`}
          placeholder={t`Filter tools`}
          value={query()}
          onInput={(event) => setQuery(event.currentTarget.value)}
        />
      </Show>
      <For
        each={groupTools(entries(), query())}
        keyed={(group) => group.id}
        fallback={<p class="hint">{t`No tool matches. Try fewer words.`}</p>}
      >
        {(group) => <Group group={group()} />}
      </For>
    </div>
  );
}

function Group(props: { group: ToolGroup }) {
  const entries = () => props.group.entries;
  const page = createPaging(entries, ROWS_PER_STEP, (left) => t`Show more tools (${left})`);
  const allOn = () => entries().every((entry) => isOn(entry, settings()));
  const title = () =>
    ({
      "built-in": t`Built in`,
      workspace: t`Workspace`,
      user: t`Your tools`,
      mcp: props.group.server === undefined ? t`MCP resources` : `MCP · ${props.group.server}`,
    })[props.group.source];

  return (
    <section class="tool-group stack" data-source={props.group.source} aria-label={title()}>
      <div class="tool-group-head row">
        <h3 class="eyebrow grow truncate">{title()}</h3>
        <Show when={entries().length > 1}>
          <Button small variant="ghost" onClick={() => switchTools(entries(), !allOn())}>
            {allOn() ? t`All off` : t`All on`}
          </Button>
        </Show>
      </div>
      <ul class="plain-list boxed" hidden={entries().length === 0}>
        <For each={page.rows()} keyed={(entry) => entry.key}>
          {(entry) => <ToolRow entry={entry()} />}
        </For>
      </ul>
      <page.More />
      <Show when={props.group.source === "user"}>
        <AddTools isFirst={entries().length === 0} />
      </Show>
    </section>
  );
}

function AddTools(props: { isFirst: boolean }) {
  const [dialog, setDialog] = createSignal<"write" | "paste">();
  const close = () => setDialog(undefined);
  return (
    <>
      <Show when={props.isFirst}>
        <p class="hint">{t`Try a tool before it exists: give it a canned result, or a few lines of JavaScript.`}</p>
      </Show>
      <div class="row wrap">
        <Button small icon={Plus} onClick={() => setDialog("write")}>{t`Write a tool`}</Button>
        <Button small icon={ClipboardPaste} onClick={() => setDialog("paste")}>{t`Paste a tool list`}</Button>
      </div>

      {dialog() === "write" && <ToolEditor onClose={close} />}
      {dialog() === "paste" && <PasteTools onClose={close} />}
    </>
  );
}

function tokensOf(entries: ToolEntry[]): number {
  return entries.reduce((sum, { tokens }) => sum + tokens, 0);
}

const ToolDetails = lazy(() => import("./tool-details.tsx"));

function ToolRow(props: { entry: ToolEntry }) {
  const [open, setOpen] = createSignal(false);
  const id = createUniqueId();
  const on = () => isOn(props.entry, settings());
  const offered = () => isOffered(props.entry, settings());
  const override = () => settings().tools[settingKey(props.entry)]?.description;

  return (
    <li class={{ offered: offered() }}>
      <div class="tool-row-head row wrap">
        <button
          type="button"
          class="tool-row-name row"
          aria-label={props.entry.key}
          aria-describedby={id}
          aria-expanded={open() ? "true" : "false"}
          onClick={() => setOpen(!open())}
        >
          <Icon icon={ChevronRight} size={13} />
          <code class="truncate">{props.entry.name}</code>
        </button>
        {changesWords(settings().tools[settingKey(props.entry)]) && (
          <Badge tone="accent">{t`Reworded`}</Badge>
        )}
        {on() && !offered() && (
          <Badge tone="warning" title={t`Plan mode offers only read-only tools`}>{t`Act only`}</Badge>
        )}
        {props.entry.asks !== "no" && <Badge title={t`Each call waits for your approval`}>{t`Asks`}</Badge>}
        <span class="tool-row-tokens small numeric" title={t`~${formatCount(props.entry.tokens)} tokens`}>
          {formatCount(props.entry.tokens)}
        </span>
        <Toggle
          hideLabel
          label={props.entry.key}
          checked={on()}
          onChange={(enabled) => switchTools([props.entry], enabled)}
        />
        <p id={id} class="hint truncate" hidden={open()}>
          {(override() ?? props.entry.description).slice(0, 200) || t`No description`}
        </p>
      </div>
      <Show when={open()}>
        <Boundary>
          <ToolDetails entry={props.entry} />
        </Boundary>
      </Show>
    </li>
  );
}
