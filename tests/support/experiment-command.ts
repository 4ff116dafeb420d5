import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { temporaryFolder } from "./commands.ts";
import { startEndpoint } from "./scripted-endpoint.ts";

export async function serve(responder) {
  const endpoint = await startEndpoint(responder);
  onTestFinished(() => endpoint.close());
  return endpoint;
}

/** Runs `why` or `improve` on a file with this text or JSON, against a scripted endpoint. */
export async function runOnFile(command, content, responder, ...args) {
  const [file, endpoint] = [join(temporaryFolder(), "input.json"), await serve(responder)];
  writeFileSync(file, typeof content === "string" ? content : JSON.stringify(content));
  const printed = { stdout: "", stderr: "" };
  const spies = ["stdout", "stderr"].map((name) =>
    vi.spyOn(process[name], "write").mockImplementation((text) => Boolean((printed[name] += String(text)))),
  );
  const status = await command([file, "--endpoint", endpoint.url, "--model", "scripted", ...args]).finally(
    () => {
      for (const spy of spies) spy.mockRestore();
    },
  );
  return { status, ...printed, requests: endpoint.requests };
}
