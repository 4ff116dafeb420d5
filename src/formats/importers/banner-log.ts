import { say } from "../../agent/say.ts";
import type { Importer } from "../capture/capture.ts";
import { readLog } from "../capture/read-log.ts";

const MARKER =
  /^[ \t]{0,16}\[(?:[\d-]{10}[ T])?(?<time>\d\d?:\d\d:\d\d)[.,\d]{0,7}\] +(?:(?<request>REQUEST)|(?<response>RESPONSE))\b/gm;

/** A proxy's log with `[HH:MM:SS] REQUEST` and `[HH:MM:SS] RESPONSE` headings. */
export const bannerLog: Importer = {
  format: "banner-log",
  label: say`Read from a proxy's log.`,
  isLog: true,
  read: ({ text }, omit) => readLog(text, MARKER, omit),
};
