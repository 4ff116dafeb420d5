import * as v from "valibot";
import { id, instant, optionalFlag, optionalText, recordOf, text } from "../schemas/values.ts";
import { pieceSchema } from "../schemas/wire.ts";

export const RECORDING_FORMAT = "wireloupe-recording";
export const RECORDING_VERSION = 1;

/** Milliseconds since the exchange's request. */
const ms = v.pipe(v.number(), v.minValue(0), v.maxValue(2 ** 32));

/** A recording is JSON Lines. It is only appended to, so whatever a kill leaves of it can be read. */
export const recordingLineSchema = v.variant("type", [
  // Each run of the recorder begins with one.
  v.object({ type: v.literal("start"), format: v.literal(RECORDING_FORMAT), version: v.number() }),
  v.object({
    type: v.literal("request"),
    id,
    at: instant,
    method: text,
    /** At the upstream. */
    url: text,
    headers: recordOf(text),
    /** A body that is JSON: its root piece, and the pieces that no earlier line has, parts before their wholes. */
    bodyId: optionalText,
    pieces: v.optional(v.array(pieceSchema)),
    /** Of any other body, only a hash is kept. */
    digest: optionalText,
  }),
  v.object({ type: v.literal("response"), id, ms, status: v.number(), headers: recordOf(text) }),
  v.object({ type: v.literal("data"), id, ms, text, isBase64: optionalFlag }),
  v.object({
    type: v.literal("end"),
    id,
    ms,
    brokenBy: v.optional(v.picklist(["agent", "upstream"])),
    /** The agent got more than is recorded. */
    isElided: optionalFlag,
  }),
]);

export type RecordingLine = v.InferOutput<typeof recordingLineSchema>;

export type LineOf<Type extends RecordingLine["type"]> = Extract<RecordingLine, { type: Type }>;

/** Whether a file that starts like this is a recording. */
export function isRecording(start: string): boolean {
  return /^\s*\{\s*"type":\s*"start",\s*"format":\s*"wireloupe-recording"/.test(start.slice(0, 200));
}
