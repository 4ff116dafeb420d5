import type { JSX } from "@solidjs/web";
import { X } from "lucide";
import { children, createUniqueId, onSettled, Show } from "solid-js";
import { t } from "../i18n/index.ts";
import { IconButton } from "./button.tsx";
import { Toasts } from "./toasts.tsx";

/** A modal that is open for as long as it is mounted: put it in a `<Show>`. `autofocus` works inside. */
export function Dialog(props: {
  title: string;
  onClose: () => void;
  wide?: boolean;
  footer?: JSX.Element;
  children: JSX.Element;
}) {
  const titleId = createUniqueId();
  const footer = children(() => props.footer);
  let dialog!: HTMLDialogElement;

  onSettled(() => {
    const opener = document.activeElement;
    dialog.showModal();
    // Removing an open dialog, unlike closing it, does not give the focus back.
    return () =>
      queueMicrotask(() => {
        if (opener instanceof HTMLElement && document.activeElement === document.body) opener.focus();
      });
  });

  return (
    <dialog
      ref={dialog}
      class={["dialog", { wide: props.wide === true }]}
      aria-labelledby={titleId}
      onClose={() => props.onClose()}
    >
      <div class="dialog-head row">
        <h2 id={titleId} class="grow truncate">
          {props.title}
        </h2>
        <IconButton icon={X} label={t`Close`} onClick={() => dialog.close()} />
      </div>
      <div class="dialog-body stack">{props.children}</div>
      <Show when={footer()}>
        <div class="dialog-foot row wrap">{footer()}</div>
      </Show>
      <Toasts inDialog />
    </dialog>
  );
}
