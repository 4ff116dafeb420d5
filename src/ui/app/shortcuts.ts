import { flush } from "solid-js";
import { otherProtocol } from "../../protocols/catalogue.ts";
import { stopRun } from "../composer/sending.ts";
import { SEARCH_ID } from "../conversations/conversation-list.tsx";
import { t } from "../i18n/index.ts";
import { changeSettings, isRunning, settings } from "../state/conversation.ts";
import { coveredByDrawer, retractDrawers, setPageDialog, sidebar, togglePanel } from "../state/layout.ts";
import { COMPOSER_ID, focusComposer, showConversation } from "../state/navigate.ts";

/** Each is pressed with Ctrl, or with ⌘ on a Mac. */
interface Shortcut {
  key: string;
  shift?: boolean;
  label: () => string;
  run(): void;
}

export const SHORTCUTS: Shortcut[] = [
  { key: "o", shift: true, label: () => t`New conversation`, run: () => showConversation() },
  {
    key: "k",
    label: () => t`Search`,
    run() {
      sidebar.setOpen(true);
      flush();
      document.getElementById(SEARCH_ID)?.focus();
    },
  },
  { key: "j", label: () => t`Go to the text box`, run: focusComposer },
  {
    key: "x",
    shift: true,
    label: () => t`Switch the protocol`,
    run: () => void changeSettings({ protocol: otherProtocol(settings().protocol) }),
  },
  {
    key: ".",
    label: () => t`Switch between Plan and Act`,
    run: () => void changeSettings({ mode: settings().mode === "plan" ? "act" : "plan" }),
  },
  { key: "b", label: () => t`Sidebar`, run: () => sidebar.setOpen(!sidebar.isOpen()) },
  { key: "i", label: () => t`Side panel`, run: togglePanel },
  { key: "/", label: () => t`Preferences`, run: () => setPageDialog({ name: "preferences" }) },
];

const ON_MAC = /Mac|iPhone|iPad/.test(navigator.userAgent);

export function keysOf({ key, shift }: Shortcut): string[] {
  return [ON_MAC ? "⌘" : "Ctrl", ...(shift ? ["Shift"] : []), key.toUpperCase()];
}

function onKeyDown(event: KeyboardEvent): void {
  if (event.defaultPrevented || event.isComposing || document.querySelector("dialog:modal")) return;
  if (event.key === "Escape") return escape(event.target);
  if (!(ON_MAC ? event.metaKey : event.ctrlKey) || event.altKey) return;
  // Some layouts need Shift for punctuation, so it tells shortcuts apart only on letters.
  const shortcut = SHORTCUTS.find(
    ({ key, shift = false }) =>
      key === event.key.toLowerCase() && (shift === event.shiftKey || !/\w/.test(key)),
  );
  if (!shortcut) return;
  event.preventDefault();
  shortcut.run();
}

function escape(target: EventTarget | null): void {
  if (coveredByDrawer()) return retractDrawers();
  const inOtherField =
    target instanceof Element && target.matches(`input, select, textarea:not(#${COMPOSER_ID})`);
  if (isRunning() && !inOtherField) stopRun();
}

/** Listens on the window, so that controls get each key first. Returns the function that stops. */
export function listenForShortcuts(): () => void {
  addEventListener("keydown", onKeyDown);
  return () => removeEventListener("keydown", onKeyDown);
}
