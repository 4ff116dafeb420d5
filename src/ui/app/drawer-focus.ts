import { createEffect, createMemo } from "solid-js";
import type { Column } from "../state/layout.ts";

/** A drawer takes the focus as it opens, and gives it back unless it has since gone elsewhere. */
export function createDrawerFocus(column: Column, element: () => HTMLElement): void {
  const covering = createMemo(() => column.isDrawer() && column.isOpen());
  createEffect(covering, (covers) => {
    if (!covers) return undefined;
    const drawer = element();
    const opener = document.activeElement;
    drawer.focus();
    return () =>
      queueMicrotask(() => {
        const adrift = document.activeElement === document.body || drawer.contains(document.activeElement);
        if (adrift && opener instanceof HTMLElement) opener.focus();
      });
  });
}
