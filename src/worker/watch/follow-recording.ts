import { createLineSplitter } from "../../apis/line-splitter.ts";
import type { Host } from "../host.ts";
import type { LiveRecording } from "./live-recording.ts";

interface FollowOptions {
  /** Only one tab does. The others learn of its changes as of any tab's. */
  stores: boolean;
  signal: AbortSignal;
  /** Called after each stretch of the feed, once that is stored. */
  onChange(): void;
}

/** Reads the recorder's feed, which is its file from the start, until that ends or the signal aborts. */
export async function followRecording(
  { conversations, profile }: Host,
  recording: LiveRecording,
  { stores, signal, onChange }: FollowOptions,
): Promise<void> {
  /** By recording: how many of its lines have been stored. Without it, a reload would undo a deletion. */
  const progress = profile.collection<number>("recordings");
  let storedLines: number | undefined;
  let readLines = 0;

  for await (const lines of linesOfFeed(signal)) {
    for (const line of lines) {
      recording.read(line);
      readLines++;
      if (recording.id !== undefined) storedLines ??= (await progress.get(recording.id)) ?? 0;
      if (readLines !== storedLines) continue;
      for (const conversation of recording.changed) conversation.takeAsStored();
      recording.changed.clear();
    }
    if (
      stores &&
      recording.id !== undefined &&
      recording.changed.size > 0 &&
      readLines > (storedLines ?? 0)
    ) {
      for (const conversation of recording.changed) await conversation.store(conversations);
      recording.changed.clear();
      await progress.put(recording.id, readLines);
    }
    onChange();
  }
}

/** A connection that breaks ends it like one that closes. */
async function* linesOfFeed(signal: AbortSignal): AsyncGenerator<string[]> {
  const lines: string[] = [];
  const splitter = createLineSplitter((line) => lines.push(line));
  const response = await fetch("/recording", { signal }).catch(() => undefined);
  const reader = response?.ok ? response.body?.pipeThrough(new TextDecoderStream()).getReader() : undefined;
  for (let text; (text = (await reader?.read().catch(() => undefined))?.value) !== undefined;) {
    splitter.push(text);
    yield lines.splice(0);
  }
}
