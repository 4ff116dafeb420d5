import { createSignal, For } from "solid-js";
import type { Fix } from "../../analysis/findings/finding.ts";
import { translate } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";
import { isRunning } from "../state/conversation.ts";
import { openPanel } from "../state/layout.ts";
import { rerun } from "../state/runs.ts";
import { type Edit, EditDialog } from "./edit-dialog.tsx";

export function FixButtons(props: { fixes: Fix[]; messageId: string }) {
  const [edit, setEdit] = createSignal<Edit>();

  async function carryOut(fix: Fix) {
    if (fix.kind === "rerun") await rerun(props.messageId, fix.patch);
    else if (fix.kind === "open") openPanel(fix.panel);
    else setEdit(fix);
  }

  return (
    <>
      <For each={props.fixes} keyed={false}>
        {(fix) => (
          <Button small disabled={fix().kind !== "open" && isRunning()} onClick={() => carryOut(fix())}>
            {translate(fix().label)}
          </Button>
        )}
      </For>
      <EditDialog messageId={props.messageId} edit={edit()} onClose={() => setEdit(undefined)} />
    </>
  );
}
