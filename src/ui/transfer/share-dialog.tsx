import { createMemo, createSignal, Show } from "solid-js";
import { worker } from "../../worker/client.ts";
import type { ShareLink } from "../../worker/transfer/exports.ts";
import { t } from "../i18n/index.ts";
import { Boundary } from "../kit/boundary.tsx";
import { Button } from "../kit/button.tsx";
import { Callout } from "../kit/callout.tsx";
import { CopyButton } from "../kit/copy-button.tsx";
import { Dialog } from "../kit/dialog.tsx";
import { formatCount } from "../kit/format.ts";
import { Toggle } from "../kit/toggle.tsx";
import { conversationId } from "../state/conversation.ts";
import { KeyList } from "./key-list.tsx";
import { LINK_PREFIX } from "./receive.ts";
import { saveFile } from "./save-file.ts";

/** Chat programs take a few thousand characters in one message. */
const TRAVELS_WELL = 4000;

export default function ShareDialog(props: { onClose: () => void }) {
  const [withWire, setWithWire] = createSignal(true);
  const [masks, setMasks] = createSignal(true);

  const share = createMemo(async () => {
    const request = {
      id: conversationId(),
      prefix: location.origin + location.pathname + LINK_PREFIX,
      withWire: withWire(),
    };
    const choice = masks() ? "mask" : "keep";
    const asked = await worker.transfer.shareLink(request, "ask");
    const made = "keys" in asked ? await worker.transfer.shareLink(request, choice) : asked;
    return { keys: "keys" in asked ? asked.keys : [], link: "value" in made ? made.value : undefined };
  });

  function saveInstead() {
    saveFile({ format: "snapshot", id: conversationId() });
    props.onClose();
  }

  return (
    <Dialog title={t`Share link`} onClose={props.onClose}>
      <p>{t`The link itself holds the conversation. Nothing is uploaded, and anyone who has the link can read it.`}</p>
      <Boundary>
        <Toggle
          label={t`Include the wire record`}
          hint={t`The exact requests and responses. They make the link much longer.`}
          checked={withWire()}
          onChange={setWithWire}
        />
        <Show when={share().keys.length > 0}>
          <Callout tone="warning">
            <Toggle label={t`Mask text that looks like a key`} checked={masks()} onChange={setMasks} />
            <KeyList keys={share().keys} />
          </Callout>
        </Show>
        <Show when={share().link}>
          {(link) => <LinkView link={link()} withWire={withWire()} onSaveInstead={saveInstead} />}
        </Show>
      </Boundary>
    </Dialog>
  );
}

function LinkView(props: { link: ShareLink; withWire: boolean; onSaveInstead: () => void }) {
  const length = () => formatCount(props.link.length);
  return (
    <Show
      when={props.link.url}
      fallback={
        <Callout tone="warning" role="alert">
          <p>
            <strong>{t`The link would be too long: ${length()} characters, where ${formatCount(props.link.limit)} is the limit.`}</strong>
          </p>
          <p>{props.withWire ? t`Leave out the wire record, or send a file.` : t`Send a file instead.`}</p>
          <div class="row">
            <Button small onClick={props.onSaveInstead}>{t`Download the file`}</Button>
          </div>
        </Callout>
      }
    >
      {(url) => (
        <>
          <div class="row">
            <input
              class="grow mono"
              readonly
              aria-label={t`Link`}
              value={url()}
              onFocus={(event) => event.currentTarget.select()}
            />
            <CopyButton text={url()} label={t`Copy link`} showLabel />
          </div>
          <p class="hint">
            {props.link.length > TRAVELS_WELL
              ? t`${length()} characters. Some chat and mail programs cut a link this long.`
              : t`${length()} characters.`}
          </p>
        </>
      )}
    </Show>
  );
}
