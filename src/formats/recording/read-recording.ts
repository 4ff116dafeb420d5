import { FailureError } from "../../agent/failure.ts";
import { say } from "../../agent/say.ts";
import type { Source } from "../capture/capture.ts";
import { RecordingReader } from "./recording-reader.ts";

/** Requests share their pieces, so a small file can describe more of them than could be read in hours. */
const MAX_SENT = 4e9;

export function readRecording(source: Source): RecordingReader {
  const reader = new RecordingReader();
  for (const { value, flaw } of source.literals()) reader.read(flaw ? undefined : value);
  const sent = [...reader.exchanges.values()].reduce((sum, exchange) => sum + reader.sizeOf(exchange), 0);
  if (sent <= MAX_SENT) return reader;
  throw new FailureError({
    code: "too-large",
    message: say`The requests of this recording add up to more than ${MAX_SENT / 1e9} GB, which is the limit.`,
    remedy: say`Keep only the file's first lines, or record in shorter stretches.`,
  });
}
