import type { Capture, Importer } from "../capture/capture.ts";
import type { Thread } from "../capture/thread.ts";
import { bannerLog } from "./banner-log.ts";
import { claudeCode } from "./claude-code.ts";
import { clineHistory } from "./cline-history.ts";
import { clineSdk } from "./cline-sdk.ts";
import { codex } from "./codex.ts";
import { cursor } from "./cursor.ts";
import { geminiCli } from "./gemini-cli.ts";
import { har } from "./har.ts";
import { langfuse } from "./langfuse.ts";
import { messageLists } from "./message-lists.ts";
import { openTelemetry } from "./open-telemetry.ts";
import { opencode } from "./opencode.ts";
import { pi } from "./pi.ts";
import { proxyLog } from "./proxy-log.ts";
import { pythonTrace } from "./python-trace.ts";
import { recording } from "./recording.ts";

/**
 * The first that finds something wins. Logs come first, since they hold the other formats, and bare
 * lists last. Each gives requests, which are folded into threads, or threads of its own.
 */
export const importers: Importer<Capture | Thread>[] = [
  recording,
  proxyLog,
  bannerLog,
  pythonTrace,
  har,
  claudeCode,
  codex,
  pi,
  opencode,
  geminiCli,
  cursor,
  langfuse,
  openTelemetry,
  clineSdk,
  clineHistory,
  ...messageLists,
];
