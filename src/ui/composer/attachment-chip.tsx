import { FileText, X } from "lucide";
import type { Part } from "../../agent/message.ts";
import { t } from "../i18n/index.ts";
import { IconButton } from "../kit/button.tsx";
import { Icon } from "../kit/icon.tsx";

export function AttachmentChip(props: { part: Part; onRemove: () => void }) {
  const name = () => ("name" in props.part && props.part.name) || t`Image`;
  return (
    <li class="attachment-chip row">
      {props.part.type === "image" ? (
        <img src={`data:${props.part.mediaType};base64,${props.part.data}`} alt="" />
      ) : (
        <Icon icon={FileText} />
      )}
      <span class="truncate">{name()}</span>
      <IconButton small icon={X} label={t`Remove ${name()}`} onClick={() => props.onRemove()} />
    </li>
  );
}
