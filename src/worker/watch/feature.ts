import { agentSettings, DEFAULT_PROXY_PORT } from "../../formats/recording/agent-settings.ts";
import type { Host } from "../host.ts";
import { takeLock } from "../locks.ts";
import type { WatchView } from "./view.ts";
import { askRecorder, Watcher } from "./watcher.ts";

type TabMessage = { type: "view"; view: WatchView } | { type: "joined" } | { type: "restore"; id: string };

/**
 * Follows `wireloupe record`, when that is what serves this page. One tab reads and stores the recording and
 * tells the others, since a browser has only six connections to a server.
 */
export default function watchFeature(host: Host) {
  const tabs = new BroadcastChannel("wireloupe-watch");
  const tell = (message: TabMessage) => tabs.postMessage(message);
  let watcher: Watcher | undefined;
  let isStarted = false;

  tabs.addEventListener("message", ({ data }: MessageEvent<TabMessage>) => {
    if (data.type === "view") host.publish("watch", data.view);
    else if (data.type === "joined") watcher?.report();
    else void watcher?.restore(data.id);
  });

  const api = {
    isServedByRecorder: async () => (await askRecorder()) !== undefined,

    /** The `watch` topic reports from now on. */
    start(): void {
      if (isStarted) return;
      isStarted = true;
      tell({ type: "joined" });
      // The lock is held until the tab closes, and then the next tab takes over.
      void takeLock("wireloupe-watch").then(() => {
        watcher = new Watcher(host, (view) => {
          host.publish("watch", view);
          tell({ type: "view", view });
        });
        return watcher.watch();
      });
    },

    /** For the recorder that runs, or else for one that would be started with this upstream. */
    agentSettings: (upstream: string, proxy = `http://127.0.0.1:${DEFAULT_PROXY_PORT}`) =>
      agentSettings({ proxy, upstream }),

    isStored: async (conversationId: string) => (await host.conversations.find(conversationId)) !== undefined,

    /** Has a conversation of the recording stored again, if it was deleted. The list tells when it is. */
    async restore(id: string): Promise<void> {
      if (watcher) await watcher.restore(id);
      else tell({ type: "restore", id });
    },
  };
  return { api };
}
