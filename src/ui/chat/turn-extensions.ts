import type { IconNode } from "lucide";
import type { Component } from "solid-js";

export type TurnDialog = Component<{ messageId: string; onClose: () => void }>;

export type TurnExtension = { label: () => string; icon: IconNode } & (
  { dialog: TurnDialog } | { run(messageId: string): void }
);

/** What other features offer in the menu of an assistant's turn. */
export const turnExtensions: TurnExtension[] = [];
