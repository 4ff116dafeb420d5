import { say } from "../../agent/say.ts";
import type { Importer } from "../capture/capture.ts";
import { readLog } from "../capture/read-log.ts";

/** The `messages` section repeats what the payload holds, so it only ends the section before it. */
const MARKER =
  /^(?<prefix>[^"'\n]{0,120}?)llm (?:(?<request>payload)|(?<response>response)|messages)[a-z ]{0,40}[：:]/gim;

/** A script's printout: `llm payload before request：` and a Python dict, then `llm response…`. */
export const pythonTrace: Importer = {
  format: "python-trace",
  label: say`Read from a script's trace.`,
  isLog: true,
  read: ({ text }, omit) => (/llm payload/i.test(text) ? readLog(text, MARKER, omit) : []),
};
