import { Download } from "lucide";
import { createSignal, For, Show } from "solid-js";
import { worker } from "../../worker/client.ts";
import { t, translate } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";
import { Callout } from "../kit/callout.tsx";
import { CodeBlock } from "../kit/code-block.tsx";
import { Dialog } from "../kit/dialog.tsx";
import { download } from "../kit/download.ts";
import { FailureView } from "../kit/failure-view.tsx";
import { Wait } from "../kit/icon.tsx";
import { createQuery } from "../kit/query.ts";
import { Toggle } from "../kit/toggle.tsx";
import { conversationId } from "../state/conversation.ts";
import { KeyList } from "./key-list.tsx";

export default function CodeDialog(props: { onClose: () => void }) {
  const [masks, setMasks] = createSignal(true);
  const code = createQuery(
    () => ({ id: conversationId(), choice: masks() ? ("mask" as const) : ("keep" as const) }),
    async ({ id, choice }) => {
      const asked = await worker.transfer.exportCode(id, "ask");
      const made = "keys" in asked ? await worker.transfer.exportCode(id, choice) : asked;
      return { keys: "keys" in asked ? asked.keys : [], script: "value" in made ? made.value : undefined };
    },
    { quiet: true },
  );

  function save() {
    const script = code()?.script;
    if (script) download(script.name, new Blob([script.text], { type: "text/javascript" }));
  }

  return (
    <Dialog
      wide
      title={t`Export as code`}
      onClose={props.onClose}
      footer={
        <Button
          variant="primary"
          icon={Download}
          disabled={!code()?.script}
          onClick={save}
        >{t`Download`}</Button>
      }
    >
      <p>{t`A Node script that starts a new conversation with this model, prompt, protocol and tools. It reads keys from the environment.`}</p>
      <FailureView failure={code.failure()} />
      <Show when={code()?.keys.length}>
        <Callout tone="warning">
          <Toggle label={t`Mask text that looks like a key`} checked={masks()} onChange={setMasks} />
          <KeyList keys={code()?.keys ?? []} />
        </Callout>
      </Show>
      <Show when={code()?.script} fallback={!code.answered() && <Wait />}>
        {(script) => (
          <>
            <Show when={script().caveats.length > 0}>
              <Callout tone="warning">
                <For each={script().caveats}>{(caveat) => <p>{translate(caveat)}</p>}</For>
              </Callout>
            </Show>
            <CodeBlock class="exported-code" text={script().text} language="mjs" />
          </>
        )}
      </Show>
    </Dialog>
  );
}
