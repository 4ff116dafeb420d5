import { ChevronRight } from "lucide";
import { createSignal, createUniqueId, lazy, Show } from "solid-js";
import type { ToolEntry } from "../../worker/tools/view.ts";
import { t } from "../i18n/index.ts";
import { Badge } from "../kit/badge.tsx";
import { Boundary } from "../kit/boundary.tsx";
import { formatCount } from "../kit/format.ts";
import { Icon } from "../kit/icon.tsx";
import { Toggle } from "../kit/toggle.tsx";
import { settings } from "../state/conversation.ts";
import { switchTools } from "./tool-entries.ts";
import { isOffered, isOn } from "./tool-groups.ts";

const ToolDetails = lazy(() => import("./tool-details.tsx"));

export function ToolRow(props: { entry: ToolEntry }) {
  const [open, setOpen] = createSignal(false);
  const id = createUniqueId();
  const on = () => isOn(props.entry, settings());
  const offered = () => isOffered(props.entry, settings());
  const override = () => settings().tools[props.entry.key]?.description;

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
        {override() !== undefined && <Badge tone="accent">{t`Reworded`}</Badge>}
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
