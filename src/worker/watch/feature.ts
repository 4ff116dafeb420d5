import { toFailure } from "../../agent/failure.ts";
import { objectOf } from "../../agent/fields.ts";
import {
  agentSettings,
  DEFAULT_PROXY_PORT,
  type RecorderStatus,
} from "../../formats/recording/agent-settings.ts";
import type { Host } from "../host.ts";
import { takeLock } from "../locks.ts";
import { followRecording } from "./follow-recording.ts";
import { LiveRecording } from "./live-recording.ts";
import type { WatchView } from "./view.ts";

/** A few frames. */
const PUBLISH_MS = 50;
const RETRY_MS = 1000;
/** A lock that nobody holds is granted sooner than this. */
const LOCK_WAIT_MS = 200;

/** Follows `wireloupe record`, when that is what serves this page. */
export default function watchFeature(host: Host) {
  let standing: Pick<WatchView, "state" | "recorder" | "failure"> = { state: "absent" };
  let recording = new LiveRecording();
  let isWatching = false;
  let stores = false;
  let connection = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;

  function publish(change?: Partial<typeof standing>): void {
    clearTimeout(timer);
    timer = undefined;
    standing = { ...standing, ...change };
    host.publish("watch", { ...standing, ...recording.view() });
  }

  async function watch(): Promise<void> {
    // The lock is held until the tab closes. The tab that gets it then reads again, to store what it only showed.
    const turn = takeLock("wireloupe-watch").then(() => {
      stores = true;
      connection.abort();
    });
    await Promise.race([turn, delay(LOCK_WAIT_MS)]);
    for (;;) {
      const recorder = await askRecorder();
      if (recorder) {
        const { signal } = (connection = new AbortController());
        recording = new LiveRecording();
        publish({ state: "listening", recorder });
        const onChange = () => void (timer ??= setTimeout(publish, PUBLISH_MS));
        await followRecording(host, recording, { stores, signal, onChange });
        if (signal.aborted) continue;
      }
      publish({ state: standing.recorder ? "stopped" : "absent" });
      await delay(RETRY_MS);
    }
  }

  const api = {
    isServedByRecorder: async () => (await askRecorder()) !== undefined,

    /** The `watch` topic reports from now on. A recorder that stops and starts again is found again. */
    start(): void {
      if (isWatching) return;
      isWatching = true;
      watch().catch((thrown: unknown) => {
        connection.abort();
        publish({ state: "stopped", failure: toFailure(thrown) });
      });
    },

    /** For the recorder that runs, or else for one that would be started with this upstream. */
    agentSettings: (upstream: string, proxy = `http://127.0.0.1:${DEFAULT_PROXY_PORT}`) =>
      agentSettings({ proxy, upstream }),

    isStored: async (conversationId: string) => (await host.conversations.find(conversationId)) !== undefined,

    /** Stores a conversation of the recording again, if it was deleted. */
    async restore(conversationId: string): Promise<void> {
      if (!(await api.isStored(conversationId)))
        await recording.conversation(conversationId)?.store(host.conversations);
    },
  };
  return { api };
}

/** The recorder serves only on loopback, so no other host is asked. */
async function askRecorder(): Promise<RecorderStatus | undefined> {
  if (!["127.0.0.1", "localhost"].includes(location.hostname)) return undefined;
  const answer: unknown = await fetch("/recorder")
    .then((response) => response.json())
    .catch(() => undefined);
  return typeof objectOf(answer).proxy === "string" ? (answer as RecorderStatus) : undefined;
}

const delay = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));
