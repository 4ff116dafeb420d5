import { Check, Copy } from "lucide";
import { createSignal } from "solid-js";
import { t } from "../i18n/index.ts";
import { Button } from "./button.tsx";

async function copyText(pending: string | Promise<string>): Promise<void> {
  if (isSecureContext && typeof pending === "string") return navigator.clipboard.writeText(pending);
  if (isSecureContext) {
    // Safari lets a page write only during the click, so the clipboard gets the promise.
    const content = Promise.resolve(pending).then((text) => new Blob([text], { type: "text/plain" }));
    await Promise.all([content, navigator.clipboard.write([new ClipboardItem({ "text/plain": content })])]);
    return;
  }
  const text = await pending;
  // Plain-http pages, common on a local network, have no clipboard API.
  const fill = (event: ClipboardEvent) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill, { once: true });
  document.execCommand("copy");
}

/** `text` is read only on a click, so it may be costly. */
export function CopyButton(props: {
  text: string | (() => string | Promise<string>);
  label?: string;
  showLabel?: boolean;
}) {
  const [copied, setCopied] = createSignal(false);
  const label = () => props.label ?? t`Copy`;

  async function copy() {
    const text = props.text;
    await copyText(typeof text === "string" ? text : text());
    setCopied(true);
    setTimeout(() => setCopied(false), 1500);
  }

  return (
    <Button
      small
      variant={props.showLabel ? undefined : "ghost"}
      class={props.showLabel ? undefined : "square"}
      icon={copied() ? Check : Copy}
      aria-label={label()}
      title={copied() ? t`Copied` : label()}
      onClick={copy}
    >
      {props.showLabel && label()}
    </Button>
  );
}
