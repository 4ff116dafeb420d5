import { FailureError } from "../../agent/failure.ts";
import { say } from "../../agent/say.ts";
import type { Importer } from "../capture/capture.ts";
import { readRecording } from "../recording/read-recording.ts";
import { isRecording } from "../recording/recording-line.ts";
import { createCaptureReader, pathOf } from "../recording/to-capture.ts";

const MAX_NAMED = 5;

/** The file that `wireloupe record` writes. */
export const recording: Importer = {
  format: "recording",
  label: say`Recorded from another agent.`,
  isLog: true,
  *read(source, omit) {
    if (!isRecording(source.text)) return;
    const reader = readRecording(source);
    const captureOf = createCaptureReader(reader);
    const others: string[] = [];
    for (const exchange of reader.exchanges.values()) {
      const capture = captureOf(exchange);
      if (capture) yield capture;
      else others.push(`${exchange.request.method} ${pathOf(exchange)}`.slice(0, 80));
    }
    const named = [...new Set(others)].slice(0, MAX_NAMED).join(", ");
    if (others.length === reader.exchanges.size)
      throw new FailureError({
        code: "unrecognised-format",
        message: named
          ? say`This recording holds no request to a model that could be read, only these: ${named}.`
          : say`This recording holds no request yet.`,
        remedy: say`Point your agent at the recorder, let it send a message, and import the file again.`,
      });
    if (named) omit(say`Requests that are no turn, or could not be read (${named}): ${others.length}.`);
    if (reader.damaged > 0) omit(say`Lines of the recording that are cut or damaged: ${reader.damaged}.`);
  },
};
