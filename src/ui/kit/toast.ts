import { createSignal } from "solid-js";
import { t, translatable, translate } from "../i18n/index.ts";
import { failureOf } from "./failure-of.ts";

export interface Toast {
  message: string;
  action?: { label: string; run: () => unknown };
  failed?: boolean;
}

const ACTION_MS = 12_000;

const [toasts, setToasts] = createSignal<Toast[]>([]);
export { toasts };

export function dismissToast(toast: Toast): void {
  setToasts((all) => all.filter((other) => other !== toast));
}

function show(toast: Toast): void {
  // One with an action is never pushed out: two that read alike may undo different things.
  setToasts((all) => {
    const notices = all.filter((other) => !other.action && other.message !== toast.message).slice(-2);
    return [...all.filter((other) => other.action ?? notices.includes(other)), toast];
  });
  if (!toast.failed) setTimeout(() => dismissToast(toast), toast.action ? ACTION_MS : 4000);
}

/** A passing confirmation, perhaps with an action such as Undo. */
export function toast(message: string, action?: Toast["action"]): void {
  show({ message, action });
}

/** `onFinal` runs once Undo is no longer offered, unless it was pressed. */
export function toastWithUndo(message: string, undo: () => Promise<unknown>, onFinal?: () => void): void {
  const timer = onFinal && setTimeout(onFinal, ACTION_MS);
  const run = () => {
    clearTimeout(timer);
    return undo();
  };
  toast(message, { label: t`Undo`, run });
}

/** For a failure with no place of its own on the page: `promise.catch(reportFailure)`. Stays until dismissed. */
export function reportFailure(thrown: unknown): void {
  const failure = failureOf(thrown);
  void translatable().then(() =>
    show({ message: `${translate(failure.message)} ${translate(failure.remedy)}`, failed: true }),
  );
}
