import { ClipboardPaste, Plus } from "lucide";
import { createSignal } from "solid-js";
import { t } from "../i18n/index.ts";
import { onDemand } from "../kit/boundary.tsx";
import { Button } from "../kit/button.tsx";
import { setPageDialog } from "../state/layout.ts";

const ConfigDialog = onDemand(() => import("./config-dialog.tsx"));

export function AddServerButtons() {
  const [isPasting, setPasting] = createSignal(false);
  return (
    <>
      <Button small icon={ClipboardPaste} onClick={() => setPasting(true)}>{t`Paste config`}</Button>
      <Button small icon={Plus} onClick={() => setPageDialog({ name: "mcp-server" })}>{t`Add server`}</Button>
      {isPasting() && <ConfigDialog onClose={() => setPasting(false)} />}
    </>
  );
}
