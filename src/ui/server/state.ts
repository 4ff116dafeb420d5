import { createSignal } from "solid-js";
import { readPreference, writePreference } from "../kit/preference.ts";
import { retractDrawers, setMainView } from "../state/layout.ts";

export type ServerTab = "tools" | "offers" | "audit" | "changes" | "traffic" | "about";

export const [tab, setTab] = createSignal<ServerTab>("tools");

const [chosenServerId, setChosenServerId] = createSignal(readPreference("server"));
export { chosenServerId };

export function chooseServer(id: string): void {
  writePreference("server", id);
  setChosenServerId(id);
}

export function openServer(id: string, shown: ServerTab = "tools"): void {
  chooseServer(id);
  setTab(shown);
  setMainView("servers");
  retractDrawers();
}
