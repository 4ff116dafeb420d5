import type { IconNode } from "lucide";
import type { Component } from "solid-js";

export interface MainView {
  id: string;
  label: () => string;
  icon: IconNode;
  /** Lazy. It fills the middle of the page, below a bar with its label and the way back to the chat. */
  component: Component;
}

/** What can take the chat's place. The sidebar lists them. */
export const views: MainView[] = [];
