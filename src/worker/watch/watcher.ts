import { toFailure } from "../../agent/failure.ts";
import { objectOf } from "../../agent/fields.ts";
import { createLineSplitter } from "../../apis/line-splitter.ts";
import type { RecorderStatus } from "../../formats/recording/agent-settings.ts";
import type { Host } from "../host.ts";
import { LiveRecording } from "./live-recording.ts";
import type { WatchView } from "./view.ts";

/** A few frames. */
const REPORT_MS = 50;
const RETRY_MS = 1000;

/** Reads the recorder's feed, which is its file from the start, and stores its conversations. */
export class Watcher {
  readonly #host: Host;
  readonly #onView: (view: WatchView) => void;
  #standing: Pick<WatchView, "state" | "recorder" | "failure"> = { state: "absent" };
  #recording = new LiveRecording();
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(host: Host, onView: (view: WatchView) => void) {
    this.#host = host;
    this.#onView = onView;
  }

  /** A recorder that stops and starts again is found again. It ends only at a recording that cannot be read. */
  async watch(): Promise<void> {
    try {
      for (;;) {
        const recorder = await askRecorder();
        if (recorder) await this.#follow(recorder);
        this.#standing.state = this.#standing.recorder ? "stopped" : "absent";
        this.report();
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    } catch (thrown) {
      this.#standing.failure = toFailure(thrown);
      this.report();
    }
  }

  report(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#onView({ ...this.#standing, ...this.#recording.view() });
  }

  async restore(conversationId: string): Promise<void> {
    const { conversations } = this.#host;
    if (!(await conversations.find(conversationId)))
      await this.#recording.conversation(conversationId)?.store(conversations);
  }

  async #follow(recorder: RecorderStatus): Promise<void> {
    const recording = (this.#recording = new LiveRecording());
    /** By recording: how many of its lines have been stored. Without it, a reload would undo a deletion. */
    const progress = this.#host.profile.collection<number>("recordings");
    let storedLines: number | undefined;
    let readLines = 0;
    this.#standing = { state: "listening", recorder };

    for await (const { lines, bytes } of readFeed()) {
      for (const line of lines) {
        recording.read(line);
        if (recording.id !== undefined) storedLines ??= (await progress.get(recording.id)) ?? 0;
        if (++readLines === storedLines)
          for (const conversation of recording.takeChanged()) conversation.takeAsStored();
      }
      // What was there already is stored in one step, or the page would draw each of its turns.
      const hasCaughtUp = bytes >= recorder.size && readLines > (storedLines ?? 0);
      const changed = hasCaughtUp ? recording.takeChanged() : [];
      for (const conversation of changed) await conversation.store(this.#host.conversations);
      if (changed.length > 0 && recording.id !== undefined) await progress.put(recording.id, readLines);
      this.#timer ??= setTimeout(() => this.report(), REPORT_MS);
    }
  }
}

/** The recorder serves only on loopback, so no other host is asked. */
export async function askRecorder(): Promise<RecorderStatus | undefined> {
  if (!["127.0.0.1", "localhost"].includes(location.hostname)) return undefined;
  const answer: unknown = await fetch("/recorder")
    .then((response) => response.json())
    .catch(() => undefined);
  return typeof objectOf(answer).proxy === "string" ? (answer as RecorderStatus) : undefined;
}

/**
 * The lines that have come since it was last asked, at first none, and the bytes so far. A connection that
 * breaks ends it like one that closes.
 */
async function* readFeed(): AsyncGenerator<{ lines: string[]; bytes: number }> {
  const lines: string[] = [];
  const splitter = createLineSplitter((line) => lines.push(line));
  const decoder = new TextDecoder();
  const response = await fetch("/recording").catch(() => undefined);
  const reader = response?.ok ? response.body?.getReader() : undefined;
  let bytes = 0;
  for (
    let chunk: Uint8Array | undefined = new Uint8Array();
    chunk;
    chunk = (await reader?.read().catch(() => undefined))?.value
  ) {
    splitter.push(decoder.decode(chunk, { stream: true }));
    yield { lines: lines.splice(0), bytes: (bytes += chunk.length) };
  }
}
