import { For, Show } from "solid-js";
import type { ImportReport } from "../../worker/transfer/imports.ts";
import { t, translate } from "../i18n/index.ts";
import { Callout } from "../kit/callout.tsx";
import { Dialog } from "../kit/dialog.tsx";

const MAX_LISTED = 20;

export default function RestoreDialog(props: { report: ImportReport; onClose: () => void }) {
  const problems = () => props.report.restored?.problems ?? [];
  return (
    <Dialog
      title={problems().length > 0 ? t`Backup restored in part` : t`Backup restored`}
      onClose={props.onClose}
    >
      <dl class="transfer-facts">
        <dt>{t`Conversations added`}</dt>
        <dd>{props.report.ids.length}</dd>
        <Show when={props.report.restored?.otherVersions}>
          <dt>{t`Of these, added beside a version that differs`}</dt>
          <dd>{props.report.restored?.otherVersions}</dd>
        </Show>
        <dt>{t`Conversations that were already here`}</dt>
        <dd>{props.report.restored?.alreadyHere}</dd>
        <dt>{t`Presets and suites added`}</dt>
        <dd>{props.report.restored?.items}</dd>
      </dl>
      <Show when={problems().length > 0}>
        <Callout tone="warning" role="alert">
          <For each={problems().slice(0, MAX_LISTED)}>{(problem) => <p>{translate(problem)}</p>}</For>
          {problems().length > MAX_LISTED && <p>{t`And ${problems().length - MAX_LISTED} more.`}</p>}
        </Callout>
      </Show>
      <p class="hint">{t`Nothing was overwritten. A backup holds no keys and no MCP servers, so enter those again.`}</p>
    </Dialog>
  );
}
