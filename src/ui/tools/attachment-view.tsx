import { Download, Link } from "lucide";
import { createSignal, Match, Show, Switch } from "solid-js";
import type { Attachment } from "../../agent/tool.ts";
import { t } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";
import { CodeBlock } from "../kit/code-block.tsx";
import { Disclosure } from "../kit/disclosure.tsx";
import { download } from "../kit/download.ts";
import { formatBytes } from "../kit/format.ts";
import { Icon } from "../kit/icon.tsx";
import { type BinaryAttachment, dataUrl, displayText, fileNameOf, webAddress } from "./result-parts.ts";

export function AttachmentView(props: { attachment: Attachment }) {
  return (
    <Switch>
      <Match when={props.attachment.type === "structured" && props.attachment}>
        {(structured) => (
          <Disclosure class="small" summary={t`Structured content`}>
            <CodeBlock text={displayText(structured().value).text} language="json" wrap />
          </Disclosure>
        )}
      </Match>
      <Match when={props.attachment.type === "link" && props.attachment}>
        {(link) => (
          <p class="result-link small">
            <Icon icon={Link} size={13} />
            <span class="prewrap">
              {link().name && <strong>{link().name} </strong>}
              <Show when={webAddress(link().uri)} fallback={<code>{link().uri}</code>}>
                {(href) => (
                  <a href={href()} target="_blank" rel="noopener noreferrer">
                    {link().uri}
                  </a>
                )}
              </Show>
              {link().description && <span class="muted"> {link().description}</span>}
            </span>
          </p>
        )}
      </Match>
      <Match when={"data" in props.attachment && props.attachment}>
        {(binary) => <BinaryView attachment={binary()} />}
      </Match>
    </Switch>
  );
}

function BinaryView(props: { attachment: BinaryAttachment }) {
  const [broken, setBroken] = createSignal(false);
  async function save() {
    const { attachment } = props;
    // As bytes without a type, so that an SVG or HTML file cannot open with this page's origin.
    download(fileNameOf(attachment), await (await fetch(dataUrl(attachment))).arrayBuffer());
  }
  return (
    <figure class="result-media stack tight">
      <Switch>
        <Match when={broken()}>
          <p class="hint">{t`The browser cannot show this data.`}</p>
        </Match>
        <Match when={props.attachment.type === "image"}>
          <img
            src={dataUrl(props.attachment)}
            alt={props.attachment.name ?? t`An image from the tool`}
            onError={() => setBroken(true)}
          />
        </Match>
        <Match when={props.attachment.type === "audio"}>
          <audio
            controls
            src={dataUrl(props.attachment)}
            aria-label={t`Audio from the tool`}
            onError={() => setBroken(true)}
          />
        </Match>
      </Switch>
      <figcaption class="row small muted">
        <span class="truncate">
          {[
            props.attachment.name,
            props.attachment.mediaType,
            formatBytes(Math.floor(props.attachment.data.length * 0.75)),
          ]
            .filter(Boolean)
            .join(" · ")}
        </span>
        <Button small variant="ghost" icon={Download} onClick={save}>{t`Download`}</Button>
      </figcaption>
    </figure>
  );
}
