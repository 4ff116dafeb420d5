import { objectOf } from "../../agent/fields.ts";
import type { JsonObject } from "../../agent/json.ts";
import { say } from "../../agent/say.ts";
import { type Importer, recordsOf } from "../capture/capture.ts";
import { emptyMessage } from "../capture/captured-message.ts";
import type { Thread } from "../capture/thread.ts";
import { Branch, failedWith, omitRecords } from "../capture/transcript.ts";
import { readMessages } from "../shapes/index.ts";

/** A transcript from `~/.cursor/projects/PROJECT/agent-transcripts`. Most hold no results. */
export const cursor: Importer<Thread> = {
  format: "cursor",
  label: say`Read from a Cursor transcript.`,
  read(source, omit) {
    const lines = recordsOf(source);
    if (!lines.some(isMessageLine)) return [];
    const branch = new Branch();
    const unused: JsonObject[] = [];
    for (const line of lines) {
      if (isMessageLine(line)) branch.add(readMessages([{ ...objectOf(line.message), role: line.role }]));
      else if (line.type !== "turn_ended") unused.push(line);
      else if (line.status === "error")
        branch.add([{ ...emptyMessage("assistant"), outcome: failedWith(line.error) }]);
      else if (line.status === "aborted" && branch.reply) branch.reply.outcome = { finishReason: "aborted" };
    }
    omitRecords(unused, omit);
    const missing = branch.thread.nodes.reduce(
      (sum, { message }) => sum + message.calls.length - message.results.length,
      0,
    );
    if (missing > 0) omit(say`Calls whose result is not in the file: ${missing}.`);
    return [branch.end()];
  },
};

function isMessageLine({ role, message }: JsonObject): boolean {
  return typeof role === "string" && objectOf(message).content !== undefined;
}
