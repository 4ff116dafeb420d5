import type { ServerResponse } from "node:http";
import { resolve } from "node:path";
import { pipeline } from "node:stream";
import { parseArgs } from "node:util";
import { describeThrown } from "../../agent/failure.ts";
import {
  agentSettings,
  DEFAULT_PROXY_PORT,
  type RecorderStatus,
} from "../../formats/recording/agent-settings.ts";
import { listen, readPort, runCommand, UsageError } from "../command.ts";
import { nameOf, readUpstream, refuseLoop } from "../proxy/upstream.ts";
import { servePage } from "../serve-site.ts";
import { DEFAULT_PORT } from "../site-headers.ts";
import { createRecorder } from "./create-recorder.ts";
import { RecordingFile } from "./recording-file.ts";

const USAGE = `Usage: wireloupe record --upstream URL [--port N] [--page-port N] [--out FILE]

Stands between your agent and its model, and shows their traffic in the page.

  --upstream URL   The model's address. http://127.0.0.1:N/PATH is forwarded to URL/PATH.
  --port N         For the agent. ${DEFAULT_PROXY_PORT} unless told, or a free one if that is taken.
  --page-port N    For the page. ${DEFAULT_PORT} unless told, or a free one if that is taken.
  --out FILE       The recording, which is added to if it exists. By default a new file in this folder.`;

const OPTIONS = {
  upstream: { type: "string" },
  port: { type: "string" },
  "page-port": { type: "string" },
  out: { type: "string" },
} as const;

export function recordCommand(args: string[]): Promise<number> {
  return runCommand(USAGE, args, async () => {
    const { values } = parseArgs({ args, options: OPTIONS });
    if (values.upstream === undefined) throw new UsageError("Give the model's address with --upstream.");
    const upstream = readUpstream(values.upstream);
    const proxyPort = readPort("--port", values.port, DEFAULT_PROXY_PORT);
    const pagePort = readPort("--page-port", values["page-port"], DEFAULT_PORT);
    const path = resolve(
      values.out ?? `wireloupe-${new Date().toISOString().replace(/\D/g, "").slice(0, 14)}.jsonl`,
    );

    const file = await RecordingFile.open(path, (writeError) =>
      console.error(
        writeError
          ? `${path} cannot be written, so requests are passed on but not recorded: ${writeError}`
          : "Recording again.",
      ),
    ).catch((thrown: unknown) => Promise.reject(new Error(`${path}: ${describeThrown(thrown)}`)));
    const proxy = await listen(createRecorder(upstream, file), proxyPort);
    refuseLoop(upstream, proxy);
    const status = (): RecorderStatus => ({
      proxy,
      upstream: nameOf(upstream),
      file: path,
      size: file.size,
      writeError: file.writeError,
    });
    const page = await servePage(pagePort, {
      "/recorder": (response) => void response.end(JSON.stringify(status())),
      "/recording": (response) => sendFeed(file, response),
    });
    for (const signal of ["SIGINT", "SIGTERM"])
      process.once(signal, () => void file.flushed().then(() => process.exit()));
    console.log(instructions(status(), page));
  });
}

/** The page reads the very file, so a page that is slow or closed costs nothing, and one opened later misses nothing. */
function sendFeed(file: RecordingFile, response: ServerResponse): void {
  const closed = new AbortController();
  response.on("close", () => closed.abort()).flushHeaders();
  pipeline(file.follow(closed.signal), response, () => {});
}

function instructions(status: RecorderStatus, page: string): string {
  const settings = agentSettings(status).map(
    ({ agent, where, text }) => `  ${agent}. ${where}${text ? `\n    ${text}` : ""}`,
  );
  return [
    `Proxy: ${status.proxy} forwards to ${status.upstream}`,
    `File: ${status.file}`,
    "",
    "Point your agent at the proxy. It keeps its own key, which is passed on and never recorded.",
    ...settings,
    "",
    `Page: ${page}/?watch`,
  ].join("\n");
}
