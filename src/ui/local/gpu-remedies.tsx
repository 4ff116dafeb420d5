import { Download } from "lucide";
import { Show } from "solid-js";
import type { Failure } from "../../agent/failure.ts";
import type { LocalChoice } from "../../models/local/local-choice.ts";
import type { Recommendation } from "../../models/local/recommend.ts";
import { worker } from "../../worker/client.ts";
import { t } from "../i18n/index.ts";
import { createAction } from "../kit/action.ts";
import { Button } from "../kit/button.tsx";
import { FailureView } from "../kit/failure-view.tsx";
import { formatBytes } from "../kit/format.ts";
import { createQuery } from "../kit/query.ts";
import { withUndo } from "../settings/replace-settings.ts";
import { changeSettings, settings } from "../state/conversation.ts";
import { asLocal, download } from "./local-models.ts";

/** The ways on from a failure of the conversation's model on the GPU. Draws nothing for other failures. */
export default function GpuRemedies(props: { failure: Failure; onFollowed?(): void }) {
  const action = createAction();
  const remedies = createQuery(
    () => ({ choice: asLocal(settings().model), code: props.failure.code }),
    async ({ choice, code }) => choice && { choice, ...(await worker.local.remediesFor(choice, code)) },
  );

  async function switchTo({ choice }: Recommendation): Promise<void> {
    const { onFollowed } = props;
    if (!(await download(choice))) return;
    await withUndo(() => changeSettings({ model: choice }));
    onFollowed?.();
  }

  async function trust(choice: LocalChoice): Promise<void> {
    const { onFollowed } = props;
    await worker.local.reloadOnGpu(choice, { skipCheck: true });
    onFollowed?.();
  }

  return (
    <>
      <Show when={remedies()?.smaller}>
        {(smaller) => (
          <Button
            small
            variant="primary"
            icon={Download}
            busy={action.busy()}
            title={smaller().choice.modelId}
            onClick={() => action.run(switchTo(smaller()))}
          >
            {t`Switch to ${nameOf(smaller())} (about ${formatBytes(smaller().downloadBytes ?? 0)})`}
          </Button>
        )}
      </Show>
      <Show when={remedies()?.maySkipCheck && remedies()?.choice}>
        {(choice) => (
          <Button small onClick={() => action.run(trust(choice()))}>{t`Use it on the GPU anyway`}</Button>
        )}
      </Show>
      <FailureView failure={action.failure()} />
    </>
  );
}

function nameOf({ name, choice }: Recommendation): string {
  return choice.kind === "gguf" ? `${name} GGUF` : name;
}
