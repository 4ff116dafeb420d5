import type { Importer } from "../capture/capture.ts";
import { bannerLog } from "./banner-log.ts";
import { clineHistory } from "./cline-history.ts";
import { clineSdk } from "./cline-sdk.ts";
import { har } from "./har.ts";
import { openai } from "./openai.ts";
import { proxyLog } from "./proxy-log.ts";
import { pythonTrace } from "./python-trace.ts";
import { recording } from "./recording.ts";

/** The first that finds something wins. Logs come first, since they hold the other formats. */
export const importers: Importer[] = [
  recording,
  proxyLog,
  bannerLog,
  pythonTrace,
  har,
  clineSdk,
  clineHistory,
  openai,
];
