import { Check, Copy } from "lucide";
import { createSignal } from "solid-js";
import { t } from "../i18n/index.ts";
import { Button } from "./button.tsx";

async function copyText(text: string): Promise<void> {
  if (isSecureContext) return navigator.clipboard.writeText(text);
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
    await copyText(typeof text === "string" ? text : await text());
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
