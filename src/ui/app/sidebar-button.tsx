import { PanelLeft } from "lucide";
import { t } from "../i18n/index.ts";
import { IconButton } from "../kit/button.tsx";
import { sidebar } from "../state/layout.ts";

export function SidebarButton() {
  return (
    <IconButton
      icon={PanelLeft}
      label={t`Sidebar`}
      aria-expanded={sidebar.isOpen() ? "true" : "false"}
      onClick={() => sidebar.setOpen(!sidebar.isOpen())}
    />
  );
}
