import type { JSX } from "@solidjs/web";
import { ExternalLink } from "lucide";
import { createMemo, createSignal, Show } from "solid-js";
import { t } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";
import { Callout } from "../kit/callout.tsx";
import { Icon } from "../kit/icon.tsx";

/** Shows the whole address as the browser reads it, so a look-alike host appears as punycode. */
export function PageToVisit(props: { url: string; onDone: () => void; children: JSX.Element }) {
  const [wasOpened, setOpened] = createSignal(false);
  const address = createMemo(() => {
    const url = URL.canParse(props.url) ? new URL(props.url) : undefined;
    return url && /^https?:$/.test(url.protocol) ? url : undefined;
  });

  return (
    <>
      <p class="mono muted prewrap">{address()?.href ?? props.url}</p>
      <Show when={!address()}>
        <Callout tone="warning">{t`This is not a web address, so it cannot be opened from here.`}</Callout>
      </Show>
      <div class="row wrap">
        <Show when={address()}>
          {(url) => (
            <>
              <a
                class={["button", { primary: !wasOpened() }]}
                href={url().href}
                target="_blank"
                rel="noopener noreferrer"
                onClick={() => setOpened(true)}
              >
                <Icon icon={ExternalLink} />
                <span class="truncate">{t`Open ${url().host}`}</span>
              </a>
              <Button
                variant={wasOpened() ? "primary" : undefined}
                onClick={() => props.onDone()}
              >{t`I have finished there`}</Button>
            </>
          )}
        </Show>
        {props.children}
      </div>
    </>
  );
}
