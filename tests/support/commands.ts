import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onCleanup } from "./cleanup.ts";

export const COMMAND = join(import.meta.dirname, "../../dist/lib/cli/main.js");

export function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "wireloupe-"));
  onCleanup(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Starts the built command, and waits for the line that says that it is ready. */
export async function startCommand(args: string[], ready: RegExp) {
  const child = spawn(process.execPath, [COMMAND, ...args]);
  const exited = once(child, "close");
  const stop = (signal: NodeJS.Signals = "SIGTERM") => (child.kill(signal), exited);
  onCleanup(stop);
  let output = "";
  await new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr])
      stream.on("data", (text) => ready.test((output += text)) && resolve(undefined));
    void exited.then(() => reject(new Error(output)));
  });
  const printed = (label: string) => new RegExp(`^${label}: (\\S+)`, "m").exec(output)![1];
  return { printed, output: () => output, stop };
}

export async function startRecorder(
  upstream: string,
  { out = join(temporaryFolder(), "run.jsonl"), port = "0", pagePort = "0" } = {},
) {
  const args = ["record", "--upstream", upstream, "--port", port, "--page-port", pagePort, "--out", out];
  const started = await startCommand(args, /^Page: .*\n/m);
  const text = () => readFileSync(out, "utf8");
  return {
    ...started,
    out,
    proxy: started.printed("Proxy"),
    page: started.printed("Page"),
    text,
    /** The file, once this many of its exchanges have ended. */
    async recorded(count: number): Promise<string> {
      const feed = await fetch(new URL("/recording", started.printed("Page")));
      let seen = "";
      for await (const piece of feed.body!.pipeThrough(new TextDecoderStream()))
        if (((seen += piece).match(/^\{"type":"end".*\n/gm)?.length ?? 0) >= count) break;
      return seen;
    },
  };
}

export async function startReplay(file: string, ...args: string[]) {
  const started = await startCommand(["replay", file, "--port", "0", ...args], /^Responses: .*\n/m);
  return { ...started, url: started.printed("Replay") };
}

export function post(url: string, body: unknown, init: RequestInit = {}): Promise<Response> {
  return fetch(url, {
    method: "POST",
    body: JSON.stringify(body),
    ...init,
    headers: { "content-type": "application/json", ...(init.headers as object) },
  });
}

export const ask = (...texts: string[]) => ({
  model: "scripted",
  stream: true,
  messages: texts.map((content, at) => ({ role: at % 2 ? "assistant" : "user", content })),
});
