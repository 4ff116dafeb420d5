import { FileText, X } from "lucide";
import { For, Show } from "solid-js";
import type { Part } from "../../agent/message.ts";
import { t } from "../i18n/index.ts";
import { IconButton } from "../kit/button.tsx";
import { Icon } from "../kit/icon.tsx";

export function AttachmentList(props: { parts: Part[]; onRemove: (part: Part) => void }) {
  return (
    <Show when={props.parts.length > 0}>
      <ul class="attachment-list plain-list row wrap">
        <For each={props.parts}>
          {(part) => <AttachmentChip part={part} onRemove={() => props.onRemove(part)} />}
        </For>
      </ul>
    </Show>
  );
}

function AttachmentChip(props: { part: Part; onRemove: () => void }) {
  const name = () => ("name" in props.part && props.part.name) || t`Image`;
  return (
    <li class="attachment-chip row">
      {props.part.type === "image" ? (
        <img src={`data:${props.part.mediaType};base64,${props.part.data}`} alt="" />
      ) : (
        <Icon icon={FileText} />
      )}
      <span class="truncate">{name()}</span>
      <IconButton small icon={X} label={t`Remove ${name()}`} onClick={props.onRemove} />
    </li>
  );
}
